import type { FittedModel } from '../../analysis/fit';
import { type Sql, sqlCases } from '../../design/transforms/sql-spelling';
import type { Atom } from '../../formula/atom';
import { toSparse } from '../../linalg/vector';
import type { UnseenRule } from '../../report/prediction';
import { planSources } from '../plan/source-plan';
import { sqlCell, type SqlCell } from './cells';
import { sqlBrokenRelations, sqlCombination } from './combination';
import { chained, nested, portableSql } from './dialect';
import { neededColumns } from './expression';
import { sqlInputs, type SqlVariable } from './variable';

/** Writes a linear predictor, or a function of it, that is NULL in the rows to which `predict` gives none. */
export function guardedPredictor(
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
    if (needed.has(name)) return cell;
    const { text, kind, calendar, clock } = cell;
    const present = (value: string): string => sqlCases([isPresent, value]);
    return {
      text: present(text),
      kind,
      clock: clock && present(clock),
      calendar: calendar && {
        year: present(calendar.year),
        month: present(calendar.month),
        hour: present(calendar.hour),
      },
    };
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
