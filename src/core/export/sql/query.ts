import type { FittedModel } from '../../analysis/fit';
import type { Obstacle } from '../../base/refusal';
import { type Sql, sqlCases } from '../../design/transforms/spelling';
import { sqlExp } from '../../family/links';
import type { Atom } from '../../formula/atom';
import { toSparse } from '../../linalg/vector';
import type { UnseenRule } from '../../report/prediction';
import { columnNamed } from '../../table/table';
import { comment, freeName } from '../literal';
import { clockedColumns, planSources } from '../plan/source-plan';
import { beyondReplacements, sqlCell, type SqlCell } from './cells';
import { chained, nested, portableSql } from './dialect';
import { neededColumns } from './expression';
import { sqlBrokenRelations, sqlCombination, sqlInputs, type SqlVariable } from './variable';

export interface QueryOptions {
  /** Dots part it into a schema and a table. */
  table?: string;
  unseen?: UnseenRule;
}

const unseenRemarks: Record<UnseenRule, string> = {
  missing: 'A level that training lacked gives NULL.',
  zeros: 'A level that training lacked has every indicator 0.',
  error: 'A level that training lacked stops the query.',
};

/** One SELECT that gives a table's rows with their predictions. */
export function sqlQuery(fitted: FittedModel, { table = 'data', unseen = 'missing' }: QueryOptions): string {
  const { design, fit, report } = fitted;
  const { classes: layers, likelihood, estimates } = fit;
  const name = (wanted: string): string =>
    portableSql.name(
      freeName(wanted, (each) => design.store.table.names.some((taken) => taken.toLowerCase() === each.toLowerCase())),
    );
  const from = `${table.split('.').map(portableSql.name).join('.')} AS t`;
  const select = (added: string[], source: string): string =>
    `SELECT\n${nested(['*', ...added].join(',\n'))}\nFROM ${source}`;
  const inTwoSteps = (inner: string[], outer: string[]): string =>
    select(outer, `(\n${nested(select(inner, from))}\n) AS scored`);
  const guarded = guardedPredictor(fitted, unseen);
  const width = design.columns.length;
  let query: string;
  if (layers) {
    const withCoefficients = layers.filter((_, index) => index !== design.model.referenceClass);
    const predictors = layers.map((level) => name(`predictor(${level})`));
    const inner = layers.map((level, index) => {
      const start = withCoefficients.indexOf(level) * width;
      return `${guarded(estimates.subarray(start, start < 0 ? start : start + width))} AS ${predictors[index]}`;
    });
    query = inTwoSteps(inner, [
      `${likeliest(layers, predictors)} AS ${name('prediction')}`,
      ...layers.map(
        (level, index) =>
          `1 / (${predictors.map((other) => sqlExp(`${other} - ${predictors[index]}`, '1e300')).join(' + ')}) AS ${name(`P(${level})`)}`,
      ),
    ]);
  } else {
    const predictor = name('predictor');
    const mean = likelihood.link.sql(predictor);
    // A mean that needs its predictor many times takes it from a column.
    query =
      mean.split(predictor).length > 2
        ? inTwoSteps([`${guarded(estimates)} AS ${predictor}`], [`${mean} AS ${name('prediction')}`])
        : select([`${guarded(estimates, (sum) => likelihood.link.sql(sum))} AS ${name('prediction')}`], from);
  }
  const hasDates = design.spec.sources.some((source) => columnNamed(design.store.table, source).type === 'date');
  const remarks = [
    `${report.fit?.title}, exported by Fullrank.`,
    `  ${design.model.formulaText}`,
    `A gap${design.model.gapsAreLevel ? ' that training did not have' : ''} gives NULL. ${unseenRemarks[unseen]}`,
    hasDates && 'A date must be of a date type, or a text such as 2021-09-01. Any other is a gap.',
    clockedColumns(design).length > 0 && 'Keep times with offsets as text: a type with a zone loses their clock.',
    fit.unfinished && 'The fit did not converge, so these predictions may be far off.',
  ];
  return `${remarks.flatMap((remark) => (remark ? comment(remark).replace('#', '--') : [])).join('\n')}\n${query};\n`;
}

/** The first class whose predictor no later one exceeds. */
function likeliest(classes: string[], predictors: string[]): string {
  const branches = classes.map((level, index) => {
    const beats = predictors.slice(index + 1).map((other) => `${predictors[index]} >= ${other}`);
    return `  WHEN ${beats.join(' AND ') || `${predictors[index]} IS NOT NULL`} THEN ${portableSql.quote(level)}`;
  });
  return ['CASE', ...branches, 'END'].join('\n');
}

export function sqlObstacle({ design }: FittedModel): Obstacle | undefined {
  const { names } = design.store.table;
  for (const { column } of planSources(design, design.spec.sources)) {
    const style = beyondReplacements(column);
    if (style)
      return {
        reason: `Portable SQL cannot read ${column.name}, whose numbers are written ${style}`,
        change: 'write them plainly in the file',
      };
    const twin = names.find((name) => name !== column.name && name.toLowerCase() === column.name.toLowerCase());
    if (twin) return { reason: `Most databases cannot tell ${column.name} from ${twin}`, change: 'rename one of them' };
  }
  return undefined;
}

/** Writes a linear predictor, or a function of it, that is NULL in the rows to which `predict` gives none. */
function guardedPredictor(
  { design, rank, fit }: FittedModel,
  unseen: UnseenRule,
): (coefficients: Float64Array, finish?: (sum: string) => string) => string {
  const sources = planSources(design, design.spec.sources);
  const cells = new Map(sources.map((source) => [source.column.name, sqlCell(source)]));
  const strict = design.spec.variables.filter(({ gap }) => gap === 'missing');
  // These are tested once, ahead of all else, and the others wherever they are read.
  const needed = new Set(strict.flatMap(({ atom }) => neededColumns(atom.expression)));
  const column = (name: string): Sql => {
    const { isPresent, ...cell } = cells.get(name) as SqlCell;
    return needed.has(name) ? cell : onlyWhere(isPresent, cell);
  };
  const variables = sqlInputs({ dialect: portableSql, design, column });
  const valueOf = ({ atom }: { atom: Atom }): string => (variables.get(atom.key) as SqlVariable).value;
  const guards = [
    ...[...needed].map((name) => `(${cells.get(name)?.isPresent}) IS NOT TRUE THEN NULL`),
    ...strict
      .filter(({ atom }) => atom.expression.kind !== 'column')
      .map((spec) => `${valueOf(spec)} IS NULL THEN NULL`),
    ...[...variables.values()].flatMap((variable) =>
      variable.isUnseen && unseen !== 'zeros'
        ? `${variable.isUnseen(variable.value)} THEN ${unseen === 'error' ? failure(variable) : 'NULL'}`
        : [],
    ),
    ...(!fit.settlesUndetermined ? sqlBrokenRelations(design, rank, variables).map((test) => `${test} THEN NULL`) : []),
  ];
  return (coefficients, finish = (sum) => sum) => {
    const terms = [...sqlCombination(design, toSparse(coefficients), variables), ...design.roles.offsets.map(valueOf)];
    const value = finish(`(\n${nested(chained(terms, '\n+ ') || '0e0')}\n)`);
    return guards.length === 0
      ? value
      : ['CASE', ...guards.map((guard) => `  WHEN ${guard}`), nested(`ELSE ${value}`), 'END'].join('\n');
  };
}

/** Portable SQL cannot raise an error. This cast fails with its text as the message, and where it gives 0 instead, ABS overflows. */
function failure({ label, value }: SqlVariable): string {
  const message = `${portableSql.quote(`Training lacked this level of ${label}: `)} || CAST(${value} AS VARCHAR)`;
  return `ABS(CAST(${message} AS BIGINT) - 9223372036854775807 - 1)`;
}

function onlyWhere(test: string, { text, kind, clock, calendar }: Sql): Sql {
  const guard = (value: string): string => sqlCases([test, value]);
  return {
    text: guard(text),
    kind,
    clock: clock && guard(clock),
    calendar: calendar && ((part) => guard(calendar(part))),
  };
}
