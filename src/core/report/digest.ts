import { listOf, plural } from '../base/wording';
import type { Cause, DependencyOutline } from './dependency';

/** A scan as people should read it. The JSON keeps every finding, in the order found. */
interface Digest {
  /** The one that matters most first. One that stands for several has no equation. */
  findings: DependencyOutline[];
  /** Coincidences, and what follows from the others. */
  hidden: number;
}

/** What is hardest to see in the file, and most likely to be put in a model together, comes first. */
const importance: Partial<Record<Cause, number>> = { 'one-hot-group': 8, combination: 6, nested: 4, equivalent: 3 };

export function digestScan(dependencies: DependencyOutline[], rowCount: number): Digest {
  const shown = dependencies.filter(({ minor }) => !minor);
  // Two columns that are each other's opposite are one more pair of equivalents, unless they stand alone.
  const isPair = ({ cause, sources }: DependencyOutline): boolean =>
    cause === 'equivalent' || (cause === 'one-hot-group' && sources.length === 2);
  const merged = [
    ...shown.filter((each) => each.cause !== 'constant' && !isPair(each)),
    ...equivalenceClasses(shown.filter(isPair)).map(mergeEquivalents),
    ...mergeConstants(shown.filter(({ cause }) => cause === 'constant')),
  ];
  const weight = ({ cause, rows = rowCount, sources }: DependencyOutline): number =>
    ((importance[cause] ?? 0) * rows) / (cause === 'combination' ? Math.max(1, sources.length / 4) : 1);
  return { findings: merged.sort((a, b) => weight(b) - weight(a)), hidden: dependencies.length - shown.length };
}

/** Joins the pairs that share a column. */
function equivalenceClasses(pairs: DependencyOutline[]): DependencyOutline[][] {
  return pairs.reduce<DependencyOutline[][]>((classes, pair) => {
    const touched = classes.filter((members) =>
      members.some(({ sources }) => sources.some((name) => pair.sources.includes(name))),
    );
    if (touched.length === 0) return [...classes, [pair]];
    return classes.flatMap((members) =>
      members === touched[0] ? [[...touched.flat(), pair]] : touched.includes(members) ? [] : [members],
    );
  }, []);
}

function mergeEquivalents(pairs: DependencyOutline[]): DependencyOutline {
  if (pairs.length === 1) return pairs[0];
  const sources = [...new Set(pairs.flatMap((pair) => pair.sources))];
  const title = `${listOf(sources, 4)} carry the same information`;
  const reasons = pairs.map((pair) => (pair.cause === 'equivalent' ? pair.title : pair.equation));
  const message = `${title}: ${listOf(reasons)}. In a model, keep one of them.`;
  const rows = Math.max(...pairs.map((pair) => pair.rows ?? 0));
  return { ...asOne(pairs, { sources, title, message }), cause: 'equivalent', fixes: [], rows, crossTable: undefined };
}

function mergeConstants(constants: DependencyOutline[]): DependencyOutline[] {
  if (constants.length < 2) return constants;
  const sources = constants.flatMap((each) => each.sources);
  const title = `${plural(sources.length, 'column')} are constant: ${listOf(sources, 3)}`;
  const message = `${listOf(sources, 30)} have one value each, so they add nothing. Leave them out of models.`;
  return [asOne(constants, { sources, title, message })];
}

function asOne(findings: DependencyOutline[], own: Partial<DependencyOutline>): DependencyOutline {
  return { ...findings[0], ...own, equation: '', nullity: findings.reduce((total, { nullity }) => total + nullity, 0) };
}
