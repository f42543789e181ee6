import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { FittedModel } from '../../src/core/analysis/fit';
import { neverCancel } from '../../src/core/base/checkpoint';
import { isRefusal, type Refusal } from '../../src/core/base/refusal';
import { printable } from '../../src/core/base/wording';
import { isFactor } from '../../src/core/design/variable';
import type { ScriptFile } from '../../src/core/export/plan/reading-plan';
import { exportScript } from '../../src/core/export/script';
import { scriptTargets } from '../../src/core/export/targets';
import { range } from '../../src/core/linalg/vector';
import type { Model } from '../../src/core/model/model';
import type { Report } from '../../src/core/report/report';
import { defaultThreads, Loader } from '../../src/engine/loader';
import { accepted } from '../core/oracle/data';
import { hasPeers, peersAdvice, python, rscript } from '../../scripts/peers.mjs';

const targets = scriptTargets.flatMap((target) => ('write' in target && target.isDense ? target.name : []));

export interface Case {
  title: string;
  file: string | Uint8Array;
  extension?: string;
  model: Omit<Model, 'version'>;
  /** The targets that must refuse, and what they must say. Every other must reproduce the fit. */
  refusals?: Partial<Record<string, RegExp>>;
  /** What the file holds by the time the scripts run. They must then stop, and print nothing. */
  changedTo?: string;
  /** The warnings that a script may give. */
  warns?: RegExp;
  /** Whether Fullrank has standard errors that no script gives. */
  lacksErrors?: boolean;
  /** Whether the script predicts only the rows that it was fitted on, as with lags. */
  isTiedToRows?: boolean;
  /** Whether the scripts must read the file in the plain way, or must clean it. */
  isPlain?: boolean;
  /** For some targets: text that the script must have. */
  says?: Partial<Record<string, string>>;
  /** For some targets: code to run after the script, and the numbers that it must give. */
  goesOn?: Partial<Record<string, { code: string; gives: (report: Report) => number[] }>>;
}

interface Run {
  printed: string;
  warnings: string[];
  failure?: string;
  standardErrors?: number[];
  predictions: (number | null)[];
  firstPrediction: (number | null)[];
  /** From rows that the script's `clean` has been through, or why there are none. */
  cleanPredictions?: (number | null)[];
  cleanFailure?: string;
  rSquared?: number | null;
  evaluated?: number[];
}

/** Declares a test for each case and target. All of a language's scripts run in one process, to save its start-up. */
export function checkExports(cases: Case[]): void {
  const folder = mkdtempSync(join(tmpdir(), 'fullrank-exports-'));
  const reports: Report[] = [];
  const predictions = new Map<string, number[]>();
  const scripts = new Map<string, string | Refusal>();
  const pathOf = (index: number, target: string): string =>
    join(folder, `${index}-${target}.${target === 'r' ? 'R' : 'py'}`);

  beforeAll(async () => {
    for (const [index, { file, model, goesOn, changedTo, isTiedToRows, extension = 'csv' }] of cases.entries()) {
      const path = join(folder, `${index} "it's".${extension}`);
      const { fitted, source } = await fitFile(path, file, model);
      reports.push(fitted.report);
      for (const target of targets) {
        const script = exportScript(fitted, target, source);
        scripts.set(pathOf(index, target), script);
        if (isRefusal(script)) continue;
        const { rows, values } = isTiedToRows ? { rows: [], values: [] } : predictable(fitted, target !== 'sklearn');
        const { spec, store } = fitted.design;
        const ask = {
          path,
          delimiter: store.table.layout.delimiter,
          compression: source.isGzipped ? 'gzip' : null,
          withheld: spec.target.atom.sources.filter((name) => !spec.sources.includes(name)),
          rows,
          evaluate: goesOn?.[target]?.code,
          classes: fitted.fit.classes,
          reference: fitted.report.fit?.referenceClass,
          horizon: fitted.report.fit?.horizon,
        };
        predictions.set(pathOf(index, target), values);
        writeFileSync(pathOf(index, target), script);
        writeFileSync(`${pathOf(index, target)}.ask.json`, JSON.stringify(ask));
      }
      if (changedTo !== undefined) writeFileSync(path, changedTo);
    }
    const written = [...scripts.keys()].filter((path) => !isRefusal(scripts.get(path)));
    runAll(
      python,
      'run-scripts.py',
      written.filter((path) => path.endsWith('.py')),
    );
    runAll(
      rscript,
      'run-scripts.R',
      written.filter((path) => path.endsWith('.R')),
    );
  });
  afterAll(() => {
    if (!process.env.KEEP_SCRIPTS) rmSync(folder, { recursive: true });
  });

  cases.forEach(({ title, refusals, warns, lacksErrors, isPlain, says, goesOn, changedTo }, index) => {
    test.each(targets)(`${title}: %s`, (target) => {
      const path = pathOf(index, target);
      const script = scripts.get(path);
      const refusal = isRefusal(script) ? script.error.message : undefined;
      if (refusals?.[target]) return expect(refusal).toMatch(refusals[target]);
      expect(refusal).toBeUndefined();
      const run = JSON.parse(readFileSync(`${path}.json`, 'utf8')) as Run;
      if (changedTo !== undefined)
        return expect([run.printed, run.failure], path).toEqual(['', expect.stringMatching(/AssertionError|TRUE/)]);
      expect(run.failure, path).toBeUndefined();
      expect(
        run.warnings.filter((warning) => !warns?.test(warning)),
        path,
      ).toEqual([]);
      const report = reports[index];
      compare(run, report, target !== 'sklearn' && !lacksErrors, path);
      const expected = predictions.get(path) ?? [];
      expectAll(run.predictions, expected, toleranceOf(report), `The predictions of ${path}`);
      expectAll(
        run.firstPrediction,
        expected.slice(0, report.fit?.allClasses?.length ?? 1),
        toleranceOf(report),
        `A lone prediction of ${path}`,
      );
      if (String(script).includes('1.234,5')) expect(run.cleanFailure, path).toMatch(/as text/);
      else if (String(script).includes('clean(cells)'))
        expectAll(
          run.cleanPredictions ?? [],
          expected,
          toleranceOf(report),
          `The predictions of ${path} from clean rows`,
        );
      const { rSquared = null, centered } = report.statistics ?? {};
      // R measures from 0 whenever a formula has no intercept, and the script says so.
      const isFromZero =
        target === 'r' && centered && !report.design?.absorbed && report.coefficients?.[0].name !== 'Intercept';
      if (rSquared !== null && report.fit?.isLeastSquares && target !== 'sklearn' && report.statistics?.dfResidual) {
        if (isFromZero) expect(script).toContain(`From the mean it is ${rSquared.toPrecision(6)}`);
        else expect(run.rSquared, path).toBeCloseTo(rSquared, 8);
      }
      if (isPlain !== undefined) expect(String(script).includes('clean(cells)'), path).toBe(!isPlain);
      expect(script).toContain(says?.[target] ?? '');
      expectAll(run.evaluated ?? [], goesOn?.[target]?.gives(report) ?? [], 1e-6, `What goes on from ${path}`);
    });
  });
}

/** Writes a file, and fits a model to it. */
export async function fitFile(
  path: string,
  file: Case['file'],
  choices: Case['model'],
): Promise<{ fitted: FittedModel; loader: Loader; source: ScriptFile }> {
  writeFileSync(path, file);
  const model: Model = { version: 1, ...choices };
  const loader = new Loader({ path }, defaultThreads(1));
  const fitted = await loader.fit(model, neverCancel);
  if (isRefusal(fitted)) throw new Error(`${JSON.stringify(choices)}: ${fitted.error.message}`);
  return { fitted, loader, source: accepted(loader.scriptFile()) };
}

/** The file's rows, used or not, whose prediction the data determine; with `gaps`, also those that must get none. */
function predictable({ fit, design }: FittedModel, gaps: boolean) {
  const { table } = design.store;
  const { means, missing, unseen, undetermined, averaged } = accepted(fit.predict(table));
  const all = range(table.rowCount).filter(
    (row) => !unseen.has(row) && !averaged?.has(row) && !(undetermined.has(row) && !fit.settlesUndetermined),
  );
  const rows = [...all.filter((row) => !missing.has(row)), ...all.filter((row) => gaps && missing.has(row))];
  // Where a value is infinite, each library has its own idea of the prediction.
  const hasInfinity = (row) =>
    design.unrestricted.predictors.some((each) =>
      isFactor(each)
        ? each.atom.expression.kind !== 'column' && /log|\//.test(each.atom.key) && missing.has(row)
        : Math.abs(each.values[row]) === Infinity,
    );
  const finite = rows.filter((row) => !hasInfinity(row));
  return { rows: finite, values: finite.flatMap((row) => means.map((own) => own[row])) };
}

function expectAll(found: (number | null)[], wanted: number[], tolerance: number, what: string): void {
  expect(
    found.map((value) => value === null),
    what,
  ).toEqual(wanted.map(Number.isNaN));
  const size = Math.max(0, ...wanted.filter(Number.isFinite).map(Math.abs));
  const worst = Math.max(0, ...found.map((value, at) => (value === null ? 0 : Math.abs(value - wanted[at]))));
  expect(worst, what).toBeLessThanOrEqual(tolerance * size);
}

function toleranceOf({ model, fit }: Report): number {
  const kind = model.penalty?.kind;
  return !fit?.isLeastSquares || kind === 'lasso' || kind === 'elastic-net' ? 1e-4 : 1e-6;
}

export function runAll(program: string, runner: string, paths: string[]): void {
  if (!hasPeers()) throw new Error(peersAdvice);
  // The C locale is the one in which text outside ASCII most easily goes wrong.
  const env = { ...process.env, LC_ALL: 'C', OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };
  execFileSync(program, [join(import.meta.dirname, runner), ...paths], { env, timeout: 240_000 });
}

export function compare(
  run: Pick<Run, 'printed' | 'standardErrors'>,
  report: Report,
  hasErrors: boolean,
  path: string,
): void {
  const { coefficients = [] } = report;
  const tolerance = toleranceOf(report);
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
