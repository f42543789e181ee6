import type { Checkpoint } from '../../base/checkpoint';
import type { Notice } from '../../base/notice';
import { formatNumber, linesOf, plural } from '../../base/wording';
import { sourcesOfColumns } from '../../design/columns/columns';
import { formulaPatch, hc1Fix, poolFix, rolePatch } from '../../design/common-fixes';
import { type Design, firstLines } from '../../design/design';
import { exclusionPatch } from '../../design/rows/exclusions';
import { isFactor, sourcesOf, type Variable } from '../../design/variable';
import { type Atom, parseAtom } from '../../formula/atom';
import { type Influence, influenceOnRows, mostSampledRows, type Widening } from '../../inference/diagnostics/influence';
import { influentialRows } from '../../inference/diagnostics/outliers';
import { serialWidening } from '../../inference/diagnostics/serial';
import { unequalSpread } from '../../inference/diagnostics/spread';
import { leastUnits, unitWidening } from '../../inference/diagnostics/units';
import { groupingOf } from '../../inference/errors/clustered';
import { type Equations, leverages } from '../../inference/errors/equations';
import { errorKindOf, takesRowsApart } from '../../inference/errors/kinds';
import { leverageMargin } from '../../inference/errors/robust';
import type { Fit } from '../../inference/fit';
import { gather, liesWithin } from '../../linalg/codes';
import { spreadRows } from '../../linalg/shuffle';
import { addScaled, centredSquares, dot, largest, mean, minus } from '../../linalg/vector';
import { type Column, isMissing, isNumeric } from '../../table/column';
import { periodsOf } from '../../table/grammar/dates';
import { namesUnits } from '../../table/id-names';
import { columnNamed } from '../../table/table';

/** Of the file's columns, this many are tried as units. */
const mostUnitColumns = 8;
/** Clusters cost the rows that lack one: at most this share. */
const mostGaps = 0.02;
/** Up to this many rows, the leverage of each is quick to find. */
const mostLeverageRows = 50_000;

/** Patterns in the residuals under which the errors, or an estimate, mislead. The first fix of each is the honest one. */
export function residualNotices(design: Design, fit: Fit, checkpoint: Checkpoint): Notice[] {
  const { equations } = fit;
  // A row that stands for several has lost what they did apart.
  if (!equations || design.roles.frequency) return [];
  const influenceOn = influenceOnRows(fit, equations);
  const errors = errorKindOf(design.model);
  const widens = ({ column, factor }: Widening): string =>
    `Allowing for that makes the error of ${fit.columns[column].name} about ${formatNumber(factor, 2)} times as large, so the p-values here are too small.`;
  const serial = takesRowsApart(design) ? serialCorrelation(design, influenceOn, widens) : undefined;
  // With several rows at one time the table is a panel, whose units come first.
  const pattern =
    (serial?.isSingle ? serial.notice : undefined) ??
    repeatedUnits(equations, influenceOn, widens) ??
    serial?.notice ??
    (errors?.isRobust || !fit.describe().isLeastSquares
      ? undefined
      : unequalVariance(equations, influenceOn, widens, checkpoint));
  return [
    pattern ?? [],
    skewedTarget(design, fit) ?? [],
    (fit.residuals && influentialRow(fit, equations)) ?? [],
  ].flat();
}

type InfluenceOn = (rows: Uint32Array) => Influence[];

const timeNames = /^t$|(^|[^a-z])(time|date|day|week|month|quarter|year|period)(stamp)?s?$/i;

function isTime({ name, type }: Column, time: string | null): boolean {
  return type === 'date' || name === time || timeNames.test(name);
}

function serialCorrelation(
  design: Design,
  influenceOn: InfluenceOn,
  widens: (found: Widening) => string,
): { notice: Notice; isSingle: boolean } | undefined {
  const { store, model, rowSet, roles } = design;
  const candidates = store.table.columns
    .filter(({ name }) => !roles.target.atom.sources.includes(name) && (model.time ?? name) === name)
    .flatMap((column) => {
      const periods = isNumeric(column) ? undefined : periodsOf(column.levels);
      const all = isNumeric(column)
        ? isTime(column, model.time) && column.values
        : periods && new Float64Array(column.codes).map((code) => periods[code]);
      const times = all && (rowSet.rows ? gather(all, rowSet.rows) : all);
      return times && !times.includes(NaN) ? { column, times } : [];
    })
    .sort((a, b) => Number(a.column.type === 'number') - Number(b.column.type === 'number'))
    .slice(0, 3);
  for (const {
    column: { name },
    times,
  } of candidates) {
    const found = serialWidening(times, influenceOn, candidates.length);
    if (!found) continue;
    const message = `The residuals follow each other along ${name}, so the rows say less than separate ones would. ${widens(found)}`;
    const fixes = [
      {
        title: model.time === null ? `Take ${name} as the time` : 'Use Newey-West errors',
        patch: { time: name, se: null },
      },
    ];
    return { notice: { code: 'serial-correlation', message, sources: [name], fixes }, isSingle: found.isSingle };
  }
  return undefined;
}

/** Box and Cox's criterion, with the fitted values as the one predictor of the logarithm, which can only understate the gain. */
function skewedTarget({ roles: { target, offsets }, model }: Design, fit: Fit): Notice | undefined {
  const isPlain =
    !isFactor(target) && target.atom.expression.kind === 'column' && !target.isDate && target.extent.low > 0;
  if (
    !isPlain ||
    offsets.length > 0 ||
    fit.weights ||
    !fit.describe().isLeastSquares ||
    target.extent.high < 5 * target.extent.low
  )
    return undefined;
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

function repeatedUnits(
  equations: Equations,
  influenceOn: InfluenceOn,
  widens: (found: Widening) => string,
): Notice | undefined {
  const { design } = equations;
  const { model, roles } = design;
  // The errors may allow for one way in which rows move together, and a panel has two.
  const allowed = takesRowsApart(design) ? undefined : groupingOf((roles.cluster ?? roles.time) as Variable);
  if (roles.secondCluster || allowed?.size === design.rowSet.rowCount) return undefined;
  const candidates = unitColumns(design);
  const [worst] = candidates
    .flatMap((column) => {
      const units = groupingOf(design.rowSet.restrict(design.store.column(column.name)));
      if (allowed && liesWithin(units, allowed)) return [];
      const isOrdered = isNumeric(column) && !isTime(column, model.time);
      const found = unitWidening(units, isOrdered, influenceOn, equations, candidates.length);
      return found ? { ...found, name: column.name, count: units.size } : [];
    })
    .sort((a, b) => b.factor - a.factor);
  if (!worst) return undefined;
  const { name, count } = worst;
  const less = allowed ? 'the errors suppose' : `${plural(design.rowSet.rowCount, 'separate row')} would`;
  const message = `Rows with the same ${name} move together, so they say less than ${less}. ${widens(worst)}`;
  const first = roles.cluster?.atom.label;
  const errors = first === undefined ? { se: `cluster:${name}` } : { se: `cluster:${first}`, secondCluster: name };
  const fixes = [
    { title: `Cluster by ${name}${first === undefined ? '' : ' as well'}`, patch: rolePatch(model, name, errors) },
    ...(allowed ? [] : [poolFix(model, name)]),
  ];
  return { code: 'repeated-units', message, sources: [name], count, fixes };
}

/** The columns that may name a unit and have few gaps, those that are called an id first. */
function unitColumns({ store, roles, rowSet, model }: Design): Column[] {
  // A trend along the times leaves the shocks that all rows of one time share.
  const slopes = sourcesOf(roles.predictors.filter((variable) => !isFactor(variable))).filter(
    (name) => !isTime(columnNamed(store.table, name), model.time),
  );
  const measured = [...sourcesOf([roles.target, ...roles.offsets]), ...slopes];
  const mayBeUnit = (column: Column): boolean =>
    isNumeric(column)
      ? column.extent.high - column.extent.low >= leastUnits - 1 &&
        column.values.subarray(0, 100).every((value) => !(value % 1))
      : column.levels.length >= leastUnits && column.distinct === undefined;
  const gapsIn = (column: Column): number =>
    column.missing && (rowSet.rows?.filter((row) => isMissing(column, row)).length ?? column.missing);
  return store.table.columns
    .filter(
      (column) => mayBeUnit(column) && !measured.includes(column.name) && column.name !== roles.weights?.atom.label,
    )
    .filter((column) => gapsIn(column) <= mostGaps * rowSet.rowCount)
    .sort(
      (a, b) => Number(namesUnits(b.name)) - Number(namesUnits(a.name)) || Number(isNumeric(a)) - Number(isNumeric(b)),
    )
    .slice(0, mostUnitColumns);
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
  const lines = firstLines(
    design,
    found.map((each) => each.row).sort((a, b) => a - b),
  );
  const estimate = fit.estimates[column];
  const others =
    found.length > 1 ? ` In all, ${plural(found.length, 'row')} weigh so much (${linesOf(lines, lines.length)}).` : '';
  const message = `The row on line ${firstLines(design, [row])[0]} lies far from the rest: without it, ${fit.columns[column].name} goes from ${formatNumber(estimate, 3)} to about ${formatNumber(estimate - move, 3)}.${others} Look at it first. Leave it out if it is a mistake, and otherwise report both fits.`;
  const fixes = [
    {
      title: `Leave out ${linesOf(lines, lines.length)}`,
      patch: exclusionPatch(design.store.table, design.model.stored, lines),
    },
  ];
  return {
    code: 'influential-row',
    message,
    sources: sourcesOfColumns(fit.columns, [column]),
    count: lines.length,
    lines,
    fixes,
  };
}
