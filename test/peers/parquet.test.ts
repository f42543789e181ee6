import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { python } from '../../scripts/peers.mjs';
import { neverCancel } from '../../src/core/base/checkpoint';
import { exportScript } from '../../src/core/export/script';
import { defaultThreads, Loader } from '../../src/engine/loader';
import { accepted } from '../core/oracle/data';
import { estimatesOf, expectClose, refused } from '../core/oracle/run';
import { gridOf, read } from '../core/table/read';

const folder = mkdtempSync(join(tmpdir(), 'fullrank-'));
execFileSync(python, [join(import.meta.dirname, 'parquet.py'), folder]);
afterAll(() => rmSync(folder, { recursive: true }));

test.each(readdirSync(folder).filter((name) => !['table.csv', 'spelled'].includes(name)))(
  '%s gives the fit of the same table as CSV',
  async (name) => {
    const formula = `y ~ count + price + city + flag + weekday(day) + I(hour(plain) > 11) + clock${name.startsWith('pandas') ? ' + weekday(zoned) + weekday(eastern) + weekday(offset) + delay' : ''}`;
    const fitTo = async (file: string) =>
      estimatesOf(
        accepted(
          await new Loader({ path: join(folder, file) }, defaultThreads(1)).fit({ version: 1, formula }, neverCancel),
        ),
      );
    expectClose(await fitTo(name), await fitTo('table.csv'));
  },
);

test.each(['periods', 'ids'])('%s are read as from a CSV', async (name) => {
  const gridIn = async (ending: string) => gridOf(await read({ path: join(folder, 'spelled', name + ending) }));
  expect(await gridIn('.parquet')).toEqual(await gridIn('.csv'));
});

test.each(['r', 'statsmodels'])('the script for %s refuses periods, which it would read as counts', async (target) => {
  const path = join(folder, 'spelled', 'periods.parquet');
  const loader = new Loader({ path }, defaultThreads(1));
  const fitted = accepted(await loader.fit({ version: 1, formula: 'y ~ C(Q)' }, neverCancel));
  expect(refused(exportScript(fitted, target, { path, encoding: 'utf-8' })).message).toContain('as CSV');
});
