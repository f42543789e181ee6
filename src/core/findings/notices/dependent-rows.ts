import type { Notice } from '../../base/notice';
import { plural } from '../../base/wording';
import { poolFix, rolePatch } from '../../design/common-fixes';
import type { Design } from '../../design/design';
import { isFactor, sourcesOf, type Variable } from '../../design/variable';
import type { InfluenceOn, Widening } from '../../inference/diagnostics/influence';
import { serialWidening } from '../../inference/diagnostics/serial';
import { leastUnits, unitWidening } from '../../inference/diagnostics/units';
import type { Equations } from '../../inference/errors/equations';
import { takesRowsApart } from '../../inference/errors/kinds';
import { groupingOf, liesWithin } from '../../linalg/codes';
import { type Column, isMissing, isNumeric } from '../../table/column';
import { periodsOf } from '../../table/grammar/dates';
import { namesUnits } from '../../table/id-names';
import { columnNamed } from '../../table/table';

// Rows that move together: along time, or within a unit.

/** Of the file's columns, this many are tried as units. */
const mostUnitColumns = 8;
/** Clusters cost the rows that lack one: at most this share. */
const mostGaps = 0.02;
const timeNames = /^t$|(^|[^a-z])(time|date|day|week|month|quarter|year|period)(stamp)?s?$/i;

function isTime({ name, type }: Column, time: string | null): boolean {
  return type === 'date' || name === time || timeNames.test(name);
}

export function serialCorrelation(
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
      const times = all && rowSet.pick(all);
      return times && !times.includes(NaN) ? { name: column.name, isNumber: column.type === 'number', times } : [];
    })
    .sort((a, b) => Number(a.isNumber) - Number(b.isNumber))
    .slice(0, 3);
  for (const { name, times } of candidates) {
    const found = serialWidening(times, influenceOn, candidates.length);
    if (!found) continue;
    const message = `The residuals follow each other along ${name}, so the rows say less than separate ones would. ${widens(found)}`;
    const title = model.time === null ? `Take ${name} as the time` : 'Use Newey-West errors';
    const fixes = [{ title, patch: { time: name, se: null } }];
    return { notice: { code: 'serial-correlation', message, sources: [name], fixes }, isSingle: found.isSingle };
  }
  return undefined;
}

export function repeatedUnits(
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
    ...(allowed || slopesOf(design).includes(name) ? [] : [poolFix(model, name)]),
  ];
  return { code: 'repeated-units', message, sources: [name], count, fixes };
}

function slopesOf({ roles }: Design): string[] {
  return sourcesOf(roles.predictors.filter((variable) => !isFactor(variable)));
}

/** The columns that may name a unit and have few gaps, those that are called an id first. */
function unitColumns(design: Design): Column[] {
  const { store, roles, rowSet, model } = design;
  // A trend along the times leaves the shocks that all rows of one time share.
  const slopes = slopesOf(design).filter((name) => !isTime(columnNamed(store.table, name), model.time));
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
