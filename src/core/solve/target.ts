import { refuse, type Refusal } from '../base/refusal';
import { formatCount, formatNumber, listOf, plural } from '../base/wording';
import { classesOf } from '../design/classes';
import type { Design } from '../design/design';
import { findGaps, gapFixes } from '../design/rows/gaps';
import { isFactor, isPresent, type NumberVariable } from '../design/variable';
import { leastSquaresFix } from '../family/families';
import { linesOfRows } from '../table/table';
import type { Response } from './response';

type ReadTarget = Pick<Response, 'y' | 'classes'> | Refusal;

/** The target as the numbers that its family takes, or why it does not suit that family. */
export function readTarget(design: Design): ReadTarget {
  const { target } = design.roles;
  const classes = classesOf(target, design.model.likelihood.family);
  if (classes?.length === 2) return readClasses(design, classes);
  const lost = (classes ?? (isFactor(target) ? target.levels : undefined))?.length === 1 && refuseLostClass(design);
  if (lost) return lost;
  if (isFactor(target)) {
    const seen = `is a category with ${plural(target.levels.length, 'level')} (${listOf(target.levels, 4)})`;
    return refuseTarget(design, seen, 'Choose another target, or set its type to number.');
  }
  if (!classes) return readNumbers(design, target);
  const seen =
    classes.length === 1
      ? `is ${classes[0]} in every row used`
      : `has ${plural(classes.length, 'value')} (${listOf(classes, 4)})`;
  return refuseTarget(design, seen, 'Choose another target or family.', { fixes: [leastSquaresFix] });
}

function readClasses({ roles: { target }, model: { positive }, rowSet }: Design, classes: string[]): ReadTarget {
  const y = new Float64Array(rowSet.rowCount);
  const [cells, wanted] = isFactor(target) ? [target.codes, positive] : [target.values, Number(classes[positive])];
  for (let row = 0; row < y.length; row++) y[row] = cells[row] === wanted ? 1 : 0;
  return { y, classes: [classes[1 - positive], classes[positive]] };
}

function readNumbers(design: Design, { values: y, extent, atom }: NumberVariable): ReadTarget {
  const { title, target: rule, range } = design.model.likelihood.family;
  const row = rule.admits ? y.findIndex((value) => !rule.admits?.(value)) : -1;
  if (row >= 0) {
    const [line] = linesOfRows(design.store.table, [design.rowSet.tableRow(row)]);
    const advice = rule.advice ?? 'Choose another target or family.';
    return refuseTarget(design, `is ${formatNumber(y[row], 8)} on line ${line}`, advice, {
      line,
      fixes: [leastSquaresFix],
    });
  }
  if (extent.high > range[0]) return { y };
  const message = `${title} needs some values above ${range[0]}, but ${atom.label} is ${range[0]} in every row used. Choose another target.`;
  return refuse('unsuitable-target', message);
}

function refuseTarget(
  { model, roles }: Design,
  seen: string,
  advice: string,
  details?: Parameters<typeof refuse>[2],
): Refusal {
  const { title, target } = model.likelihood.family;
  return refuse(
    'unsuitable-target',
    `${title} needs ${target.needs}, but ${roles.target.atom.label} ${seen}. ${advice}`,
    details,
  );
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
  const reasons = listOf(
    costly.map(({ reason, rows }) => `${reason} in ${formatCount(rows.length)}`),
    3,
  );
  const message = `${target.atom.label} is ${isFactor(target) ? target.levels[left] : left} in every row used, because the other rows are incomplete: ${reasons} of them. Such gaps give the target away.`;
  return refuse('unsuitable-target', message, { fixes: gapFixes(model, unrestricted, costly).toReversed() });
}
