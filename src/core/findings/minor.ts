import { memoize } from '../base/memoize';
import { range, type Sparse } from '../linalg/vector';
import { NullSpan } from '../rank/null-span';
import { partLabel, relationParts } from '../rank/relation';
import type { ScanFinding } from '../rank/scan/own-rows';
import type { Dependency } from '../report/dependency';
import { countsRows } from '../table/column';
import { columnNamed, type Table } from '../table/table';

/** A relation on fewer rows than this, where the file has many more, is taken for chance. */
const fewRows = 30;

/** For each finding of a scan, why it is not worth a look, if it is not. */
export function findMinor(findings: ScanFinding[], table: Table): Dependency['minor'][] {
  const minor = findings.map((finding): Dependency['minor'] =>
    isCoincidence(finding, table) ? 'coincidence' : undefined,
  );
  const places = new Map<string, number>();
  const relationsOf = ({ design, set }: ScanFinding): Sparse[] =>
    set.relations.map((relation) => {
      const { constant, parts } = relationParts(design.columns, relation);
      const entries = [{ name: '', weight: constant }, ...parts.map((part) => ({ ...part, name: partLabel(part) }))];
      const present = entries.filter(({ weight }) => weight !== 0);
      const indices = present.map(({ name }) => memoize(places, name, () => places.size));
      return { indices, values: present.map(({ weight }) => weight) };
    });
  const relations = findings.map((finding) => (finding.set.relations.length > 50 ? [] : relationsOf(finding)));
  const span = new NullSpan(range(places.size));
  const size = (at: number): number =>
    findings[at].set.cause === 'one-hot-group' ? 0 : findings[at].set.sources.length;
  for (const at of range(findings.length).sort((a, b) => size(a) - size(b))) {
    if (minor[at] || relations[at].length === 0 || findings[at].set.cause === 'constant') continue;
    const isNew = relations[at].map((relation) => span.add(relation)).includes(true);
    if (!isNew && size(at) > 0) minor[at] = 'implied';
  }
  return minor;
}

function isCoincidence({ design: { rowSet, columns }, set }: ScanFinding, table: Table): boolean {
  if (set.cause === 'constant' || set.cause === 'one-hot-group') return false;
  const isFew = (rows: number): boolean => rows < fewRows && rows < table.rowCount / 10;
  if (isFew(rowSet.rowCount) || set.sources.some((name) => countsRows(columnNamed(table, name)))) return true;
  // Rare levels that happen to share their rows.
  const parts = set.relations.slice(0, 20).flatMap((relation) => relationParts(columns, relation).parts);
  return (
    set.cause === 'combination' &&
    parts.every(({ piece: { factors, numbers }, cell }) => numbers.length === 0 && isFew(factors[0].counts[cell]))
  );
}
