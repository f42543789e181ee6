import type { Checkpoint } from '../../base/checkpoint';
import type { Notice } from '../../base/notice';
import { formatNumber, linesOf, plural } from '../../base/wording';
import { sourcesOfColumns } from '../../design/columns/columns';
import { formulaPatch, hc1Fix } from '../../design/common-fixes';
import { type Design, firstLines, lineOf } from '../../design/design';
import { exclusionPatch } from '../../design/rows/exclusions';
import { isFactor } from '../../design/variable';
import { type Atom, parseAtom } from '../../formula/atom';
import {
  type InfluenceOn,
  influenceOnRows,
  mostSampledRows,
  type Widening,
} from '../../inference/diagnostics/influence';
import { influentialRows } from '../../inference/diagnostics/outliers';
import { unequalSpread } from '../../inference/diagnostics/spread';
import { type Equations, leverages } from '../../inference/errors/equations';
import { errorKindOf, takesRowsApart } from '../../inference/errors/kinds';
import { leverageMargin } from '../../inference/errors/robust';
import type { Fit } from '../../inference/fit';
import { gather } from '../../linalg/codes';
import { spreadRows } from '../../linalg/shuffle';
import { addScaled, centredSquares, dot, largest, mean, minus } from '../../linalg/vector';
import { repeatedUnits, serialCorrelation } from './dependent-rows';

/** Up to this many rows, the leverage of each is quick to find. */
const mostLeverageRows = 50_000;

/** Patterns in the residuals under which the errors, or an estimate, mislead. The first fix of each is the honest one. */
export function residualNotices(design: Design, fit: Fit, checkpoint: Checkpoint): Notice[] {
  const { equations } = fit;
  // A row that stands for several has lost what they did apart.
  if (!equations || design.roles.frequency) return [];
  const influenceOn = influenceOnRows(fit, equations);
  const needsEqualVariance = fit.assumesEqualVariance && !errorKindOf(design.model)?.isRobust;
  const widens = ({ column, factor }: Widening): string =>
    `Allowing for that makes the error of ${fit.columns[column].name} about ${formatNumber(factor, 2)} times as large, so the p-values here are too small.`;
  const serial = takesRowsApart(design) ? serialCorrelation(design, influenceOn, widens) : undefined;
  // With several rows at one time the table is a panel, whose units come first.
  const pattern =
    (serial?.isSingle ? serial.notice : undefined) ??
    repeatedUnits(equations, influenceOn, widens) ??
    serial?.notice ??
    (needsEqualVariance ? unequalVariance(equations, influenceOn, widens, checkpoint) : undefined);
  const influential = fit.residuals && influentialRow(fit, equations);
  return [pattern, skewedTarget(design, fit), influential].filter((notice) => notice !== undefined);
}

/** Box and Cox's criterion, with the fitted values as the one predictor of the logarithm, which can only understate the gain. */
function skewedTarget({ roles: { target, offsets }, model }: Design, fit: Fit): Notice | undefined {
  const isPlain =
    !isFactor(target) && target.atom.expression.kind === 'column' && !target.isDate && target.extent.low > 0;
  if (!isPlain || target.extent.high < 5 * target.extent.low) return undefined;
  if (!fit.assumesEqualVariance || fit.weights || offsets.length > 0) return undefined;
  const rows = spreadRows(target.values.length, mostSampledRows);
  const [observed, fitted] = [target.values, fit.onRows().outcomes[0].predictor].map((all) => gather(all, rows));
  const logs = observed.map(Math.log);
  const along = minus(fitted, mean(fitted));
  const left = (centredSquares(logs) - (dot(logs, along) ** 2 / dot(along, along) || 0)) * Math.exp(2 * mean(logs));
  const gain = centredSquares(addScaled(observed, fitted, -1)) / left;
  if (!(gain > 1.3 && rows.length * Math.log(gain) > 20)) return undefined;
  const { label, key, sources } = target.atom;
  const patch = formulaPatch(model, (terms) => ({ ...terms, target: parseAtom(`log(${key})`, model.scope) as Atom }));
  const message = `The errors grow with ${label}, and its logarithm fits clearly better. Effects are then percentages.`;
  return { code: 'skewed-target', message, sources, fixes: [{ title: `Model log(${label})`, patch }] };
}

function unequalVariance(
  equations: Equations,
  influenceOn: InfluenceOn,
  widens: (found: Widening) => string,
  checkpoint: Checkpoint,
): Notice | undefined {
  const found = unequalSpread(equations, influenceOn);
  if (!found) return undefined;
  const { roles, rowSet, columns } = equations.design;
  const hasExactRow =
    rowSet.rowCount > mostLeverageRows
      ? roles.predictors.some((variable) => isFactor(variable) && variable.counts.includes(1))
      : largest(leverages(equations, checkpoint)) > 1 - leverageMargin;
  const message = `${roles.target.atom.label} varies more in some rows than in others, which classical errors do not allow for. ${widens(found)}`;
  const fixes = [hasExactRow ? [] : { title: 'Use HC3 errors', patch: { se: 'hc3' } }, hc1Fix].flat();
  return { code: 'unequal-variance', message, sources: sourcesOfColumns(columns, [found.column]), fixes };
}

function influentialRow(fit: Fit, equations: Equations): Notice | undefined {
  const { design } = equations;
  const found = influentialRows(fit, equations);
  if (found.length === 0) return undefined;
  const [{ row, column, move }] = found;
  const rows = found.map((each) => each.row).sort((a, b) => a - b);
  const lines = firstLines(design, rows);
  const estimate = fit.estimates[column];
  const others =
    found.length > 1 ? ` In all, ${plural(found.length, 'row')} weigh so much (${linesOf(lines, lines.length)}).` : '';
  const message = `The row on line ${lineOf(design, row)} lies far from the rest: without it, ${fit.columns[column].name} goes from ${formatNumber(estimate, 3)} to about ${formatNumber(estimate - move, 3)}.${others} Look at it first. Leave it out if it is a mistake, and otherwise report both fits.`;
  const patch = exclusionPatch(design.store.table, design.model.stored, lines);
  const fixes = [{ title: `Leave out ${linesOf(lines, lines.length)}`, patch }];
  const sources = sourcesOfColumns(fit.columns, [column]);
  return { code: 'influential-row', message, sources, count: lines.length, lines, fixes };
}
