import { type DesignReport, levelsOfColumn } from '../../src/core/report/design';
import type { Coefficient, TermTest } from '../../src/core/report/fit';
import { coefficientClasses } from '../../src/core/report/headline';
import type { Report } from '../../src/core/report/report';

export type CoefficientRow =
  | { kind: 'class'; label: string; isReference: boolean }
  /** Within a class a term has no test of its own. */
  | { kind: 'term'; label: string; test?: TermTest; isTested: boolean }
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
    };

/** The coefficients grouped by class, if each has its own, and by term. */
export function coefficientRows(report: Report, filter: string): CoefficientRow[] {
  const { coefficients = [] } = report;
  const classes = coefficientClasses(report);
  if (!classes) return rowsOfTerms(report, filter, 0);
  return classes.flatMap((label): CoefficientRow[] => {
    const first = coefficients.findIndex((coefficient) => coefficient.class === label);
    const rows = first < 0 ? [] : rowsOfTerms({ ...report, terms: [] }, filter, first);
    return filter && rows.length === 0 ? [] : [{ kind: 'class', label, isReference: first < 0 }, ...rows];
  });
}

/** A design column's name, without the class that it is fitted for. */
export function columnName({ name, class: own }: Coefficient): string {
  return own === undefined ? name : name.slice(own.length + 2);
}

/** With a heading and the reference level for each factor. The design's columns are the coefficients from `first` on. */
function rowsOfTerms(
  { design, coefficients = [], terms = [] }: Report,
  filter: string,
  first: number,
): CoefficientRow[] {
  const wanted = filter.toLowerCase();
  const tests = new Map(terms.map((test) => [test.name, test]));
  const omittedIn = (
    isWanted: (term: string) => boolean,
    labelOf: (column: DesignReport['omitted'][number]) => string,
  ): CoefficientRow[] =>
    (design?.omitted ?? [])
      .filter(({ name, term }) => isWanted(term) && name.toLowerCase().includes(wanted))
      .map((column) => ({ kind: 'omitted', label: labelOf(column), name: column.name }));
  const wholeTerms = omittedIn(
    (term) => !design?.groups.some((group) => group.term === term),
    ({ name }) => name,
  );
  const grouped = (design?.groups ?? []).flatMap(
    ({ term, start, count, reference, isSumCoded, sources }): CoefficientRow[] => {
      const own = coefficients.slice(first + start, first + start + count);
      const test = sources.length ? tests.get(term) : undefined;
      const isNested = count > 1 || (!!design && levelsOfColumn(design, start).length > 0);
      const reach = own.reduce(
        (most, { estimate, low, high, unbounded }) =>
          unbounded ? most : Math.max(most, Math.abs(low ?? estimate), Math.abs(high ?? estimate)),
        0,
      );
      const labelOf = (name: string, column: number): string =>
        (design ? levelsOfColumn(design, column) : []).join(' × ') || name;
      const rows = own.flatMap((coefficient, offset): CoefficientRow[] =>
        coefficient.name.toLowerCase().includes(wanted)
          ? [
              {
                kind: 'coefficient',
                label: labelOf(columnName(coefficient), start + offset),
                column: first + start + offset,
                coefficient,
                reach,
                isNested,
                test: isNested ? undefined : test,
              },
            ]
          : [],
      );
      rows.push(
        ...omittedIn(
          (other) => other === term,
          ({ name, levels }) => levels.join(' × ') || name,
        ),
      );
      if (!isNested || rows.length === 0) return rows;
      const dropped: CoefficientRow[] =
        reference === undefined ? [] : [{ kind: 'reference', label: reference, isSumCoded }];
      const heading: CoefficientRow = { kind: 'term', label: term, test, isTested: own[0]?.class === undefined };
      return (isSumCoded ? [[heading], rows, dropped] : [[heading], dropped, rows]).flat();
    },
  );
  return [...grouped, ...wholeTerms];
}
