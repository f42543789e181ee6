import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hasPeers, peersAdvice, python, rscript } from '../../scripts/peers.mjs';
import { isRefusal, type Refusal } from '../../src/core/base/refusal';
import { printable } from '../../src/core/base/wording';
import { exportScript } from '../../src/core/export/script';
import { scriptTargets } from '../../src/core/export/targets';
import type { Model } from '../../src/core/model/model';
import type { Report } from '../../src/core/report/report';
import { Loader } from '../../src/engine/loader';
import { accepted } from '../core/oracle/run';

const targets = scriptTargets.map(({ name }) => name);

export interface Case {
  title: string;
  file: string | Uint8Array;
  model: Omit<Model, 'version'>;
  /** The targets that must refuse, and what they must say. Every other must reproduce the fit. */
  refusals?: Partial<Record<string, RegExp>>;
  /** The warnings that a script may give. */
  warns?: RegExp;
  /** Whether Fullrank has standard errors that no script gives. */
  lacksErrors?: boolean;
}

interface Run {
  printed: string;
  warnings: string[];
  failure?: string;
  standardErrors?: number[];
}

/** Declares a test for each case and target. All of a language's scripts run in one process, to save its start-up. */
export function checkExports(cases: Case[]): void {
  const folder = mkdtempSync(join(tmpdir(), 'fullrank-exports-'));
  const reports: Report[] = [];
  const scripts = new Map<string, string | Refusal>();
  const pathOf = (index: number, target: string): string =>
    join(folder, `${index}-${target}.${target === 'r' ? 'R' : 'py'}`);

  beforeAll(async () => {
    if (!hasPeers()) throw new Error(peersAdvice);
    for (const [index, { title, file, model: choices }] of cases.entries()) {
      const path = join(folder, `${index} "it's".csv`);
      writeFileSync(path, file);
      const model: Model = { version: 1, ...choices };
      const loader = new Loader({ path }, { count: 1, script: '', leastBytes: Infinity });
      const fitted = await loader.fit(model, proceed);
      if (isRefusal(fitted)) throw new Error(`${title}: ${fitted.error.message}`);
      reports.push(fitted.report);
      const source = accepted(loader.scriptFile(model));
      for (const target of targets) {
        const script = exportScript(fitted, target, source);
        scripts.set(pathOf(index, target), script);
        if (!isRefusal(script)) writeFileSync(pathOf(index, target), script);
      }
    }
    const written = [...scripts.keys()].filter((path) => !isRefusal(scripts.get(path)));
    runAll(python, 'py', written);
    runAll(rscript, 'R', written);
  });
  afterAll(() => {
    if (!process.env.KEEP_SCRIPTS) rmSync(folder, { recursive: true });
  });

  cases.forEach(({ title, refusals, warns, lacksErrors }, index) => {
    test.each(targets)(`${title}: %s`, (target) => {
      const path = pathOf(index, target);
      const script = scripts.get(path);
      const refusal = isRefusal(script) ? script.error.message : undefined;
      if (refusals?.[target]) return expect(refusal).toMatch(refusals[target]);
      expect(refusal).toBeUndefined();
      const run = JSON.parse(readFileSync(`${path}.json`, 'utf8')) as Run;
      expect(run.failure, path).toBeUndefined();
      expect(
        run.warnings.filter((warning) => !warns?.test(warning)),
        path,
      ).toEqual([]);
      compare(run, reports[index], target !== 'sklearn' && !lacksErrors, path);
    });
  });
}

function proceed(): void {}

function runAll(program: string, extension: string, paths: string[]): void {
  const runner = join(import.meta.dirname, `run-scripts.${extension}`);
  // The C locale is the one in which text outside ASCII most easily goes wrong.
  const env = { ...process.env, LC_ALL: 'C', OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };
  execFileSync(program, [runner, ...paths.filter((path) => path.endsWith(`.${extension}`))], { env, timeout: 240_000 });
}

function compare(run: Run, { coefficients = [], model }: Report, hasErrors: boolean, path: string): void {
  const kind = model.penalty?.kind;
  const isIterative = model.family !== 'gaussian' || kind === 'lasso' || kind === 'elastic-net';
  const tolerance = isIterative ? 1e-4 : 1e-6;
  // The error is relative. A coefficient that is zero but for rounding is measured against the largest.
  const floor = 1e-6 * Math.max(...coefficients.map(({ estimate }) => Math.abs(estimate)));
  const expectClose = (found: number, wanted: number, name: string): void =>
    expect(Math.abs(found - wanted), `${name} is ${found}, not ${wanted}, in ${path}`).toBeLessThanOrEqual(
      tolerance * Math.max(Math.abs(wanted), floor),
    );

  let rest = run.printed;
  for (const { name: written, estimate } of coefficients) {
    const name = printable(written);
    expect(rest.slice(0, name.length + 1), path).toBe(`${name} `);
    const end = rest.indexOf('\n', name.length);
    expectClose(Number(rest.slice(name.length, end)), estimate, name);
    rest = rest.slice(end + 1);
  }
  expect(rest).toBe('');

  if (!hasErrors) return;
  const tested = coefficients.filter(({ stdError }) => stdError !== null);
  expect(run.standardErrors ?? [], path).toHaveLength(tested.length);
  tested.forEach(({ name, stdError }, at) =>
    expectClose(run.standardErrors?.[at] ?? NaN, stdError ?? NaN, `The standard error of ${name}`),
  );
}
