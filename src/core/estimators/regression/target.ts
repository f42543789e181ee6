import { type Fix, type Refusal, refuse } from '../../base/refusal';
import { formatCount, formatNumber, listOf, plural } from '../../base/wording';
import { factsOf, indicatorOf } from '../../design/classes';
import type { Design } from '../../design/design';
import { findGaps, gapFixes } from '../../design/rows/gaps';
import { isFactor, isPresent, type NumberVariable } from '../../design/variable';
import { countRounding } from '../../family/binomial';
import { families, familyFix, inSentence } from '../../family/families';
import type { Family } from '../../family/family';
import { mostClasses } from '../../family/multinomial';
import { errorKindOf } from '../../inference/errors/kinds';
import { linesOfRows } from '../../table/table';

export interface TargetValues {
  y: Float64Array;
  /** The classes that count as 0 and as 1. */
  classes?: [string, string];
  /** The classes, if each has a predictor. `y`, the weights and a fit's rows then have a layer for each. */
  layers?: string[];
}

/** The target as the numbers that its family takes, or why it does not suit that family. */
export function readTarget(design: Design): TargetValues | Refusal {
  const { target } = design.roles;
  const { classes, positive, likelihood } = design.model;
  const rule = likelihood.family.target;
  const values = classes ?? (isFactor(target) ? target.levels : undefined);
  if (!values && !rule.isPerClass) return readNumbers(design, target as NumberVariable);
  if (classes && positive >= 0) {
    const rest = classes.length === 2 ? classes[1 - positive] : `not ${classes[positive]}`;
    return { y: indicatorOf(target, classes, positive), classes: [rest, classes[positive]] };
  }

  const lost = values?.length === 1 && refuseLostClass(design);
  if (lost) return lost;
  if (!values)
    return refuseTarget(design, isFactor(target) || !target.isTrials ? 'has more values than that' : 'counts trials');
  if (rule.isPerClass && values.length > 1 && values.length <= mostClasses) {
    const message = `${target.atom.label} has ${plural(values.length, 'class', 'classes')} in only ${plural(design.rowSet.rowCount, 'row')}, and each class needs two rows on average. Merge classes, fit one against the rest, or choose another target.`;
    return refuse('unsuitable-target', message);
  }
  if (isFactor(target)) {
    const seen = `is a category with ${plural(values.length, 'level')} (${listOf(values, 4)}) in ${plural(design.rowSet.rowCount, 'row')}`;
    return refuseTarget(design, seen, 'Choose another target, or set its type to number.');
  }
  if (values.length === 1) return refuseTarget(design, `is ${values[0]} in every row used`);
  const row = target.values.findIndex((value) => !rule.admits?.(value));
  const seen = `has ${plural(values.length, 'value')} (${listOf(values, 4)})`;
  return refuseTarget(design, row < 0 ? seen : `${seen}, with ${target.values[row]}`, rule.advice, { row });
}

function readNumbers(design: Design, target: NumberVariable): TargetValues | Refusal {
  const { values: y, extent, atom, isTrials, parts = [] } = target;
  const { likelihood, errors, weights } = design.model;
  const { title, target: rule, range } = likelihood.family;
  if (isTrials && !rule.takesTrials) return refuseTarget(design, 'counts successes and failures');
  for (const { values, partName } of parts) {
    const row = values.findIndex((count) => count < 0);
    if (row < 0) continue;
    const [line] = linesOfRows(design.store.table, [design.rowSet.tableRow(row)]);
    const message = `${atom.label} has ${formatNumber(values[row], 8)} ${partName} on line ${line}, and a count cannot be negative. The second part is the failures: trials less successes.`;
    return refuse('unsuitable-target', message, { line });
  }

  const refuseRow = (values: Float64Array, row: number, fixes?: Fix[]): Refusal =>
    refuseTarget(design, `${isTrials ? 'has' : 'is'} ${formatNumber(values[row], 8)}`, rule.advice, { row, fixes });
  const outside = rule.admits ? y.findIndex((value) => !rule.admits?.(value)) : -1;
  if (outside >= 0) return refuseRow(y, outside);
  const mustBeWhole =
    rule.countsEvents && errorKindOf({ errors })?.isRobust === false && (isTrials || !(rule.takesTrials && weights));
  for (const counts of mustBeWhole ? (isTrials ? parts.map(({ values }) => values) : [y]) : []) {
    const row = counts.findIndex((count) => Math.abs(count - Math.round(count)) > (isTrials ? countRounding : 0));
    if (row >= 0) return refuseRow(counts, row, [{ title: 'Use robust errors', patch: { se: 'hc1' } }]);
  }
  if (extent.high > range[0] && extent.low < range[1]) return { y };
  const [side, end] = extent.high > range[0] ? ['below', range[1]] : ['above', range[0]];
  const message = `${title} needs some values ${side} ${end}, but ${atom.label} is ${end} in every row used. Choose another target.`;
  return refuse('unsuitable-target', message);
}

/** Names the families that would take the target, the nearest kin of the chosen one first. */
export function refuseTarget(
  { model, roles, store, rowSet }: Design,
  seen: string,
  advice?: string,
  { row = -1, fixes = [] }: { row?: number; fixes?: Fix[] } = {},
): Refusal {
  const { title, target, name } = model.likelihood.family;
  const facts = factsOf(roles.target);
  const own = families.findIndex((family) => family.name === name);
  const distance = (family: Family): number => Math.abs(families.indexOf(family) - own - 0.25);
  const suited = families
    .filter((family) => family.name !== name && family.target.suits(facts))
    .sort((a, b) => distance(a) - distance(b));
  const line = row < 0 ? undefined : linesOfRows(store.table, [rowSet.tableRow(row)])[0];
  const sentences = [
    `${title} needs ${target.needs}, but ${roles.target.atom.label} ${seen}${line === undefined ? '' : ` on line ${line}`}.`,
    advice ?? (suited.length ? [] : 'Choose another target.'),
    suited.length ? `It suits ${listOf(suited.map((family) => inSentence(family.title)))}.` : [],
  ];
  return refuse('unsuitable-target', sentences.flat().join(' '), {
    line,
    fixes: [...suited.slice(0, 3).map((family) => familyFix(family, model.stored)), ...fixes],
  });
}

/** For a target with one value in the rows used: the gaps that took its other values away, if any did. */
function refuseLostClass({ store, model, rowSet, unrestricted }: Design): Refusal | undefined {
  const { target } = unrestricted;
  const cells = isFactor(target) ? target.codes : target.values;
  const left = cells[rowSet.tableRow(0)];
  const gaps = findGaps(store.table, rowSet, unrestricted, model.filter)
    .map((gap) => ({ ...gap, rows: gap.rows.filter((row) => isPresent(target, row) && cells[row] !== left) }))
    .filter(({ rows }) => rows.length > 0)
    .sort((a, b) => b.rows.length - a.rows.length);
  if (gaps.length === 0) return undefined;
  const costly = gaps.filter(({ rows }) => 2 * rows.length > gaps[0].rows.length);
  const reasons = costly.map(({ reason, rows }) => `${reason} in ${formatCount(rows.length)}`);
  const message = `${target.atom.label} is ${isFactor(target) ? target.levels[left] : left} in every row used, because the other rows are incomplete: ${listOf(reasons, 3)} of them. Such gaps give the target away.`;
  return refuse('unsuitable-target', message, { fixes: gapFixes(model, unrestricted, gaps[0].rows).toReversed() });
}
