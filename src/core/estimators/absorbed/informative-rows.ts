import { indicatorOf } from '../../design/classes';
import { crossFactors } from '../../design/columns/crossed';
import { absorbedTermsOf } from '../../design/model-frame';
import type { Resolved } from '../../design/resolve';
import { isFactor, type Variable } from '../../design/variable';
import { columnAtom } from '../../formula/atom';
import { sum } from '../../linalg/vector';
import type { Table } from '../../table/table';

/**
 * A level whose target lies on one end of the family's range in all its rows, such as all zeros, is fitted exactly by an
 * infinite effect, and says nothing of the coefficients. Gives a variable that is absent in such rows, if there are any.
 */
export function informativeRows({ frame: { rowSet, roles }, model }: Resolved, table: Table): Variable | undefined {
  const { likelihood, classes, positive } = model;
  const { target } = roles;
  const ends = likelihood.family.range.filter(Number.isFinite);
  const y =
    classes && positive >= 0 ? indicatorOf(target, classes, positive) : isFactor(target) ? undefined : target.values;
  if (!y || ends.length === 0) return undefined;
  const factors = absorbedTermsOf(model, roles).map(crossFactors);
  const isSettled = new Uint8Array(y.length);
  const blamed = new Set<string>();
  // Under two ends, to take one level's rows away can settle another.
  for (let before = -1; sum(isSettled) > before && (ends.length > 1 || before < 0);) {
    before = sum(isSettled);
    for (const { codes, size, label } of factors) {
      for (const end of ends) {
        const varies = new Uint8Array(size);
        for (let row = 0; row < y.length; row++) if (y[row] !== end && !isSettled[row]) varies[codes[row]] = 1;
        for (let row = 0; row < y.length; row++) {
          if (varies[codes[row]] || isSettled[row]) continue;
          isSettled[row] = 1;
          blamed.add(label);
        }
      }
    }
  }
  if (blamed.size === 0) return undefined;
  const codes = new Uint8Array(table.rowCount);
  isSettled.forEach((mark, row) => (codes[rowSet.tableRow(row)] = mark));
  const label = `${target.atom.label} ${ends.length > 1 ? 'never varies' : `is only ${ends[0]}`} within the row's ${[...blamed].join(' or ')}`;
  const labels = factors.map((factor) => factor.label);
  const key = JSON.stringify([label, model.formula.target.key, labels, rowSet.key, ends, positive]);
  const atom = { ...columnAtom(''), key, label, sources: [] };
  return { kind: 'factor', atom, codes, levels: ['kept'], counts: [], hasGaps: true, lessons: new Map() };
}
