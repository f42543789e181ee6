import { type DesignReport, levelsOfColumn } from './design';
import type { Coefficient, TermTest } from './fit';
import { coefficientClasses } from './headline';
import type { Report } from './report';

// The rows of the coefficient table, for the panel and the write-up.

export type CoefficientRow =
  | { kind: 'class'; label: string; isReference: boolean }
  | { kind: 'reference'; label: string; isSumCoded?: boolean }
  | { kind: 'omitted'; label: string; name: string }
  /** Within a class a term has no test of its own. `folded` counts the coefficients that are not shown under it. */
  | (OfTerm & { kind: 'term'; isTested: boolean; folded?: number })
  /** `reach` is the largest size in the term, which its bars share as their scale. */
  | (OfTerm & { kind: 'coefficient'; column: number; coefficient: Coefficient; reach: number; isNested: boolean });

type Group = DesignReport['groups'][number];

type OfTerm = { label: string; test?: TermTest; share?: number };

interface RowChoice {
  filter?: string;
  /** What matters most comes first, and only the `unfolded` terms show their levels. */
  isFolded?: boolean;
  unfolded?: string[];
  hidesZeros?: boolean;
}

/** A table of more coefficients does not fit a screen, and opens folded. */
export function isLong(report: Report): boolean {
  return (report.coefficients?.length ?? 0) - zerosOf(report) > 24;
}

/** How many coefficients the fit has selected away. */
export function zerosOf({ coefficients = [], fit }: Report): number {
  return fit?.selects ? coefficients.filter(({ estimate }) => estimate === 0).length : 0;
}

/** Puts first the coefficient that is farthest from zero: in standard errors, if it has any. */
export function byClarity(a: Coefficient, b: Coefficient): number {
  return Math.abs(b.statistic ?? b.estimate) - Math.abs(a.statistic ?? a.estimate);
}

/** The coefficients grouped by class, if each has its own, and by term. */
export function coefficientRows(report: Report, choice: RowChoice): CoefficientRow[] {
  const { coefficients = [] } = report;
  const classes = coefficientClasses(report);
  if (!classes) return rowsOfTerms(report, choice, 0);
  return classes.flatMap((label): CoefficientRow[] => {
    const first = coefficients.findIndex((coefficient) => coefficient.class === label);
    const rows = first < 0 ? [] : rowsOfTerms({ ...report, terms: [] }, choice, first);
    return choice.filter && rows.length === 0 ? [] : [{ kind: 'class', label, isReference: first < 0 }, ...rows];
  });
}

/** A design column's name, without the class that it is fitted for. */
export function columnName({ name, class: own }: Coefficient): string {
  return own === undefined ? name : name.slice(own.length + 2);
}

/** With a heading and the reference level for each factor. The design's columns are the coefficients from `first` on. */
function rowsOfTerms(report: Report, choice: RowChoice, first: number): CoefficientRow[] {
  const { filter = '', isFolded, unfolded = [], hidesZeros } = choice;
  const { design, coefficients = [], terms = [], importance = [] } = report;
  if (!design) return [];
  const matches = ({ name }: { name: string }): boolean => name.toLowerCase().includes(filter.toLowerCase());
  const tests = new Map(terms.map((test) => [test.name, test]));
  const shares = new Map(importance.length > 1 ? importance.map(({ name, share }) => [name, share]) : []);
  // A column's share stands at the first of its own terms or, if it has none, at the first that reads it.
  const homes = new Map<string, number>();
  for (const { sources, start } of [...design.groups.filter((group) => group.sources.length === 1), ...design.groups])
    for (const name of sources) if (!homes.has(name)) homes.set(name, start);
  const weightOf = ({ sources, term }: Group): number =>
    sources.length && !term.startsWith('is.na(') ? Math.min(...sources.map((name) => shares.get(name) ?? 0)) : -1;
  const groups = isFolded ? design.groups.toSorted((a, b) => weightOf(b) - weightOf(a)) : design.groups;
  const omitted = design.omitted.filter(matches);
  const grouped = groups.flatMap(({ term, start, count, reference, isSumCoded, sources }): CoefficientRow[] => {
    const offset = first + start;
    const own = coefficients.slice(offset, offset + count);
    const test = sources.length ? tests.get(term) : undefined;
    const placed = sources.filter((name) => shares.has(name) && homes.get(name) === start);
    const share = placed.length ? placed.reduce((total, name) => total + (shares.get(name) ?? 0), 0) : undefined;
    const isNested = count > 1 || (!isFolded && levelsOfColumn(design, start).length > 0);
    const reach = largestOf(own);
    const rows = own.flatMap((coefficient, at): CoefficientRow[] => {
      if (!matches(coefficient) || (hidesZeros && coefficient.estimate === 0)) return [];
      const label = (isNested && levelsOfColumn(design, start + at).join(' × ')) || columnName(coefficient);
      const ofTerm = isNested ? {} : { test, share };
      return [{ kind: 'coefficient', label, column: offset + at, coefficient, reach, isNested, ...ofTerm }];
    });
    const shown = rows.length;
    for (const { name, levels } of omitted.filter((column) => column.term === term))
      rows.push({ kind: 'omitted', label: levels.join(' × ') || name, name });
    if (!isNested || rows.length === 0) return rows;
    const heading: CoefficientRow = { kind: 'term', label: term, test, isTested: own[0]?.class === undefined, share };
    if (isFolded && !filter && !unfolded.includes(term)) return [{ ...heading, folded: shown }];
    const dropped: CoefficientRow[] =
      reference === undefined ? [] : [{ kind: 'reference', label: reference, isSumCoded }];
    return (isSumCoded ? [[heading], rows, dropped] : [[heading], dropped, rows]).flat();
  });
  const wholeTerms = omitted.filter(({ term }) => !design.groups.some((group) => group.term === term));
  return [...grouped, ...wholeTerms.map(({ name }): CoefficientRow => ({ kind: 'omitted', label: name, name }))];
}

function largestOf(coefficients: Coefficient[]): number {
  return coefficients.reduce(
    (most, { estimate, low, high, unbounded }) =>
      unbounded ? most : Math.max(most, Math.abs(low ?? estimate), Math.abs(high ?? estimate)),
    0,
  );
}
