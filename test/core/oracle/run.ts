import { expect } from 'vitest';
import type { CheckedModel } from '../../../src/core/analysis/check';
import type { FittedModel } from '../../../src/core/analysis/fit';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { isRefusal, type Refusal } from '../../../src/core/base/refusal';
import { meansOf } from '../../../src/core/inference/scored';
import { splitOf } from '../../../src/core/inference/split';
import { concatenate, range } from '../../../src/core/linalg/vector';
import type { Report } from '../../../src/core/report/report';
import { accepted, type Choices, type Data, dataSetOf } from './data';

/** Above so many columns a factor is eliminated first: never in these tables, or always. */
export const paths = [
  { path: 'dense', eliminateAbove: 400 },
  { path: 'eliminated factor', eliminateAbove: 0 },
];

export function refused(value: unknown): Refusal['error'] {
  if (!isRefusal(value)) throw new Error('Expected a refusal.');
  return value.error;
}

export async function scanData(data: Data, choices: Choices = {}, eliminateAbove?: number): Promise<Report> {
  return accepted((await dataSetOf(data, choices, eliminateAbove)).scan({ version: 1, ...choices }, 2000, neverCancel));
}

export async function checkData(data: Data, choices: Choices, eliminateAbove?: number): Promise<CheckedModel> {
  return accepted((await dataSetOf(data, choices, eliminateAbove)).check({ version: 1, ...choices }, neverCancel));
}

export async function tryFit(data: Data, choices: Choices, eliminateAbove?: number): Promise<FittedModel | Refusal> {
  return (await dataSetOf(data, choices, eliminateAbove)).fit({ version: 1, ...choices }, neverCancel);
}

export async function fitData(data: Data, choices: Choices, eliminateAbove?: number): Promise<FittedModel> {
  return accepted(await tryFit(data, choices, eliminateAbove));
}

export function namesOf({ design }: CheckedModel): string[] {
  return design.columns.map(({ name }) => name);
}

export function estimatesOf({ report }: FittedModel): number[] {
  return (report.coefficients ?? []).map(({ estimate }) => estimate);
}

export function noticeCodes({ notices }: Report): string[] {
  return notices.map(({ code }) => code);
}

export function pickRows(data: Data, rows: number[]): Data {
  return Object.fromEntries(Object.entries(data).map(([name, cells]) => [name, rows.map((row) => cells[row])]));
}

type Numbers = ArrayLike<number | null | undefined>;

/** Each value is within `tolerance · (|expected| + floor)`, and is null exactly where the expected one is. */
export function expectClose(actual: Numbers, expected: Numbers, label = '', tolerance = 1e-7, floor = 1): void {
  const rounded = Array.from(actual, (value, at) => {
    const wanted = expected[at];
    const isClose =
      typeof value === 'number' &&
      typeof wanted === 'number' &&
      Math.abs(value - wanted) <= tolerance * (Math.abs(wanted) + floor);
    return isClose ? wanted : value;
  });
  expect(rounded, label).toEqual(Array.from(expected));
}

/** Each row's fitted value, one outcome after the other. */
export function fittedOf({ fit }: FittedModel): Float64Array {
  return concatenate(meansOf(fit.onRows()));
}

/** Each row's fold, or −1 if it is never held out. */
export function foldsOf({ design }: CheckedModel): number[] {
  const split = accepted(splitOf(design));
  return range(design.rowSet.rowCount).map((row) => split.findIndex(({ test }) => test.includes(row)));
}
