import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { isRefusal, type Refusal } from '../../src/core/base/refusal';
import { exportScript } from '../../src/core/export/script';
import type { Report } from '../../src/core/report/report';
import { accepted } from '../core/oracle/data';
import { refused } from '../core/oracle/run';
import { type Case, compare, fitFile } from './check';
import { hasPeers, javaHome, peersAdvice, python, sparkSubmit } from '../../scripts/peers.mjs';

export interface SparkCase extends Pick<Case, 'title' | 'file' | 'model'> {
  /** By the time the script runs, the file has become a folder of these. Its coefficients are then those of all their rows. */
  parts?: string[];
  refusal?: RegExp;
  /** What the script must stop with, having printed nothing. */
  stops?: RegExp;
}

/** Declares a test for each case. They share one session, to save its start-up; the first also runs by itself. */
export function checkSpark(cases: SparkCase[]): void {
  const folder = mkdtempSync(join(tmpdir(), 'fullrank-spark-'));
  const made: { script: string | Refusal; report: Report }[] = [];
  const pathOf = (index: number): string => join(folder, `${index}.py`);

  beforeAll(async () => {
    for (const [index, { file, model, parts, stops }] of cases.entries()) {
      const path = join(folder, `${index} [it's].csv`);
      const { fitted, source } = await fitFile(path, file, model);
      const script = exportScript(fitted, 'pyspark', source);
      const whole =
        parts && !stops && parts.map((part, at) => (at ? part.slice(part.indexOf('\n') + 1) : part)).join('');
      const onAll = { ...model, read: { ...model.read, rows: undefined } };
      const { report } = whole ? (await fitFile(join(folder, `${index}-whole.csv`), whole, onAll)).fitted : fitted;
      made.push({ script, report });
      if (!isRefusal(script)) writeFileSync(pathOf(index), script);
      if (!parts) continue;
      rmSync(path);
      mkdirSync(path);
      parts.forEach((part, at) => writeFileSync(join(path, `part-${at}.csv`), part));
    }
    submit(
      folder,
      join(import.meta.dirname, 'run-spark.py'),
      ...made.flatMap(({ script }, index) => (isRefusal(script) ? [] : pathOf(index))),
    );
  });

  afterAll(() => {
    if (!process.env.KEEP_SCRIPTS) rmSync(folder, { recursive: true });
  });

  cases.forEach(({ title, refusal, stops, parts }, index) => {
    test(`${title}: pyspark`, () => {
      const path = pathOf(index);
      const { script, report } = made[index];
      if (refusal) return expect(refused(script).message).toMatch(refusal);
      expect(accepted(script)).not.toMatch(/\.collect\(|toPandas|udf|\.master\(/);
      const run = JSON.parse(readFileSync(`${path}.json`, 'utf8')) as {
        printed: string;
        remarks: string;
        failure?: string;
      };
      if (stops) return expect([run.printed, run.failure], path).toEqual(['', expect.stringMatching(stops)]);
      expect(run.failure, path).toBeUndefined();
      compare(run, report, false, path);
      expect(run.remarks.includes('# Fitting'), path).toBe(!!parts);
    });
  });

  test('a script runs under spark-submit', { timeout: 180_000 }, () => {
    compare({ printed: submit(folder, pathOf(0)) }, made[0].report, false, pathOf(0));
  });
}

/** On loopback, without Spark's web page. */
function submit(folder: string, ...given: string[]): string {
  if (!hasPeers()) throw new Error(peersAdvice);
  const settings = [
    'spark.driver.host=127.0.0.1',
    'spark.driver.bindAddress=127.0.0.1',
    'spark.ui.enabled=false',
    'spark.sql.shuffle.partitions=2',
    // Compiling a query takes longer than running it on so few rows.
    'spark.sql.codegen.wholeStage=false',
    'spark.driver.extraJavaOptions=-XX:TieredStopAtLevel=1',
    'spark.log.level=ERROR',
  ];
  const env = {
    ...process.env,
    JAVA_HOME: javaHome,
    SPARK_LOCAL_IP: '127.0.0.1',
    PYSPARK_PYTHON: python,
    PYSPARK_DRIVER_PYTHON: python,
  };
  const options = ['--master', 'local[2]', ...settings.flatMap((setting) => ['--conf', setting])];
  return execFileSync(sparkSubmit, [...options, ...given], {
    cwd: folder,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 2 ** 28,
    timeout: 450_000,
  });
}
