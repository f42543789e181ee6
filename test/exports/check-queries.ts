import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { neverCancel } from '../../src/core/base/checkpoint';
import { isRefusal, type Refusal } from '../../src/core/base/refusal';
import { exportScript } from '../../src/core/export/script';
import type { QueryOptions } from '../../src/core/export/sql/query';
import type { Model } from '../../src/core/model/model';
import type { Prediction } from '../../src/core/report/prediction';
import { accepted } from '../core/oracle/data';
import { refused } from '../core/oracle/run';
import { fitFile, runAll } from './check';
import { python } from '../../scripts/peers.mjs';

export interface QueryCase {
  title: string;
  file: string | Uint8Array;
  model: Omit<Model, 'version'>;
  /** The table to score, if it is not the file itself. */
  on?: string;
  options?: QueryOptions;
  refusals?: { sql?: RegExp };
  /** Whether some cells are in a form that SQL cannot read. Their rows may then be NULL, but never wrong. */
  mayLack?: boolean;
  /** The types of some columns, where a database types them. */
  types?: Record<string, string>;
  /** What the query must stop with. */
  stops?: RegExp;
}

type Results = Record<string, { columns: Record<string, (number | string | null)[]>; failure?: string }>;

/** Declares a test for each case: that its query gives what `predict` does, in DuckDB, SQLite and PostgreSQL. */
export function checkQueries(cases: QueryCase[]): void {
  const folder = mkdtempSync(join(tmpdir(), 'fullrank-queries-'));
  const made: { query: string | Refusal; prediction?: Prediction }[] = [];
  const pathOf = (index: number): string => join(folder, `${index}.sql`);

  beforeAll(async () => {
    for (const [index, { file, model, on = file, options = {}, stops, types }] of cases.entries()) {
      const { fitted, loader, source } = await fitFile(join(folder, `${index}.csv`), file, model);
      const path = join(folder, `${index}-new.csv`);
      writeFileSync(path, on);
      const query = exportScript(fitted, 'sql', source, options);
      const predicted = await loader.predict(
        { version: 1, ...model },
        { path },
        options.unseen ?? 'missing',
        neverCancel,
      );
      made.push({ query, prediction: stops && isRefusal(predicted) ? undefined : accepted(predicted).prediction });
      if (isRefusal(query)) continue;
      writeFileSync(pathOf(index), query);
      writeFileSync(`${pathOf(index)}.ask.json`, JSON.stringify({ path, types, table: options.table ?? 'data' }));
    }
    runAll(
      python,
      'run-queries.py',
      made.flatMap(({ query }, index) => (isRefusal(query) ? [] : pathOf(index))),
    );
  });

  afterAll(() => {
    if (!process.env.KEEP_SCRIPTS) rmSync(folder, { recursive: true });
  });

  cases.forEach(({ title, refusals, mayLack, stops }, index) => {
    test(`${title}: sql`, () => {
      const { query, prediction } = made[index];
      if (refusals?.sql) return expect(refused(query).message).toMatch(refusals.sql);
      accepted(query);
      const results = JSON.parse(readFileSync(`${pathOf(index)}.json`, 'utf8')) as Results;
      for (const [database, { columns, failure }] of Object.entries(results)) {
        const where = `${pathOf(index)} in ${database}`;
        if (stops) expect([prediction, failure], where).toEqual([undefined, expect.stringMatching(stops)]);
        else expect(failure, where).toBeUndefined();
        if (!prediction) continue;
        const { predictions, probabilities = [] } = prediction;
        expect(differences(columns.prediction, predictions, mayLack), where).toEqual([]);
        for (const name of Object.keys(probabilities.find(Boolean) ?? {})) {
          const wanted = probabilities.map((own) => own?.[name] ?? null);
          expect(differences(columns[`P(${name})`], wanted), where).toEqual([]);
        }
      }
    });
  });
}

/** The first few rows that differ by more than rounding. */
function differences(found: unknown[], wanted: (number | string | null)[], mayLack = false): unknown[] {
  expect(found).toHaveLength(wanted.length);
  const size = Math.max(...wanted.map((value) => (typeof value === 'number' ? Math.abs(value) : 0)));
  const agrees = (own: unknown, value: unknown): boolean =>
    own === value ||
    (own === null && mayLack) ||
    (typeof own === 'number' && typeof value === 'number' && Math.abs(own - value) <= 1e-10 * size);
  return wanted
    .flatMap((value, row) => (agrees(found[row], value) ? [] : { row, found: found[row], value }))
    .slice(0, 4);
}
