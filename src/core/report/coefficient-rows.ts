import { levelsOfColumn } from './design';
import type { Coefficient, TermTest } from './fit';
import { coefficientClasses } from './headline';
import type { Report } from './report';

// The rows of the coefficient table, for the panel and the write-up.

export type CoefficientRow =
  | { kind: 'class'; label: string; isReference: boolean }
  /** Within a class a term has no test of its own. `folded` counts the coefficients that are not shown under it. */
  | { kind: 'term'; label: string; test?: TermTest; isTested: boolean; share?: number; folded?: number }
  | { kind: 'reference'; label: string; isSumCoded?: boolean }
  | { kind: 'omitted'; label: string; name: string }
  /** `reach` is the largest size in the term, which its bars share as their scale. */
  | {
      kind: 'coefficient';
      label: string;
      column: number;
      coefficient: Coefficient;
      reach: number;
      isNested: boolean;
      test?: TermTest;
      share?: number;
    };

export interface RowChoice {
  filter?: string;
  /** What matters most comes first, and only the `unfolded` terms show their levels. */
  isFolded?: boolean;
  unfolded?: string[];
  hidesZeros?: boolean;
}

/** A table of more coefficients does not fit a screen, and opens folded. */
export function isLong({ coefficients = [], fit }: Report): boolean {
  return coefficients.filter(({ estimate }) => estimate !== 0 || !fit?.selects).length > 24;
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
function rowsOfTerms(
  report: Report,
  { filter = '', isFolded, unfolded = [], hidesZeros }: RowChoice,
  first: number,
): CoefficientRow[] {
  const { design, coefficients = [], terms = [], importance = [] } = report;
  if (!design) return [];
  const matches = ({ name }: { name: string }): boolean => name.toLowerCase().includes(filter.toLowerCase());
  const tests = new Map(terms.map((test) => [test.name, test]));
  const shares = new Map(importance.length > 1 ? importance.map(({ name, share }) => [name, share]) : []);
  const weightOf = ({ sources, term }: (typeof design.groups)[number]): number =>
    sources.length && !term.startsWith('is.na(') ? Math.min(...sources.map((name) => shares.get(name) ?? 0)) : -1;
  const groups = isFolded ? design.groups.toSorted((a, b) => weightOf(b) - weightOf(a)) : design.groups;
  const omitted = design.omitted.filter(matches);
  const grouped = groups.flatMap(({ term, start, count, reference, isSumCoded, sources }): CoefficientRow[] => {
    const offset = first + start;
    const own = coefficients.slice(offset, offset + count);
    const test = sources.length ? tests.get(term) : undefined;
    // A column's share stands at the first of its own terms.
    const share = sources.length === 1 ? shares.get(sources[0]) : undefined;
    const isFirst = design.groups.find((group) => group.sources.join() === sources[0])?.start === start;
    const isNested = count > 1 || (!isFolded && levelsOfColumn(design, start).length > 0);
    const reach = largestOf(own);
    const rows = own.flatMap((coefficient, at): CoefficientRow[] =>
      matches(coefficient) && !(hidesZeros && coefficient.estimate === 0)
        ? [
            {
              kind: 'coefficient',
              label: (isNested && levelsOfColumn(design, start + at).join(' × ')) || columnName(coefficient),
              column: offset + at,
              coefficient,
              reach,
              isNested,
              test: isNested ? undefined : test,
              share: isFirst && !isNested ? share : undefined,
            },
          ]
        : [],
    );
    const shown = rows.length;
    for (const { name, levels } of omitted.filter((column) => column.term === term))
      rows.push({ kind: 'omitted', label: levels.join(' × ') || name, name });
    if (!isNested || rows.length === 0) return rows;
    const heading: CoefficientRow = {
      kind: 'term',
      label: term,
      test,
      isTested: own[0]?.class === undefined,
      share: isFirst ? share : undefined,
    };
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
