import type { Notice } from '../base/notice';
import { type Refusal, refuse } from '../base/refusal';
import { listOf } from '../base/wording';
import { scopeOf } from '../design/resolve';
import { markGaps, type Variable } from '../design/variable';
import { cellNotices } from '../findings/notices/cell-notices';
import { fileNotices } from '../findings/notices/file-notices';
import { ask, questionsAbout } from '../findings/questions';
import { columnAtom } from '../formula/atom';
import { printFormula } from '../formula/edit';
import { quoteName } from '../formula/tokens';
import { codeColumn } from '../linalg/codes';
import { sum } from '../linalg/vector';
import type { Model } from '../model/model';
import { isConstant } from '../rank/pairs';
import { type Column, countsRows, isNumeric } from '../table/column';
import { isCalledId, namesUnits } from '../table/id-names';
import { columnNamed, type Table } from '../table/table';
import type { Surveyed } from './check';

/** Gaps may cost the first model this share of its rows. Past that it fills them. */
const affordableLoss = 0.1;
/** The first model must be quick, so it has about this many design columns at most, beside one large factor. */
const mostColumns = 600;
/** Beside absorbed factors, about this many rows times columns. */
const mostWithinCells = 3e7;
/** A category with more levels is absorbed, if there are two such. */
const largeLevels = 200;
/** These say when a row was observed, which is seldom what a model is to explain. */
const periodNames = /^(year|quarter|month|week|day|period|wave)$/i;

const targetNames = /^(y|target|label|class|outcome|response|churn(ed)?)$/i;

/** The model that the panel opens on, and notices of what it leaves out. */
export function firstModel(
  { store, survey, table }: Surveyed,
  start: Model,
): { model: Model; notices: Notice[] } | Refusal {
  const groups = survey.groups();
  const { dot } = scopeOf(store, start);
  const variableOf = ({ name }: Column): Variable => store.column(name);
  const collapsed = new Set(table.groups.flatMap(({ columns }) => columns));
  const offered = dot.map((name) => columnNamed(table, name)).filter((column) => !isRowNumber(column));
  const ofReading = [...fileNotices(survey, start), ...cellNotices(survey, offered, start)];
  const questions = questionsAbout(ofReading, dot, table, start);
  const usable = offered.filter(({ name }) => !questions.some(({ asks }) => asks?.includes(name)));
  const large = table.columns.filter((column) => isLargeFactor(table, column));
  const target = likeliestTarget(
    usable.filter(
      (column) => column.missing < table.rowCount && !isConstant(variableOf(column)) && !large.includes(column),
    ),
    groups.flatMap(({ columns }) => columns),
    table.rowCount,
  );
  if (!target && questions.length) return ask(questions[0]);
  if (!target)
    return refuse(
      'no-target',
      'No column holds numbers or exactly two classes, so there is no obvious target. Choose one, or change how the file is read.',
    );

  const reasons = new Map(
    table.columns
      .filter((column) => !usable.includes(column) && !collapsed.has(column.name))
      .map((column) => [column, offered.includes(column) ? 'a question' : 'an identifier']),
  );
  const widthOf = (column: Column): number => (isNumeric(column) ? 1 : column.levels.length);
  const absorbed =
    large.length > 1 && usable.some((column) => column !== target && !large.includes(column)) ? large.slice(0, 3) : [];
  for (const column of absorbed) reasons.delete(column);
  const candidates = usable.filter((column) => column !== target && !absorbed.includes(column));
  const most = absorbed.length ? Math.min(mostColumns, mostWithinCells / table.rowCount) : mostColumns;
  let width = 0;
  candidates
    .toSorted((a, b) => widthOf(a) - widthOf(b))
    .forEach((column, index) => {
      const isLargest =
        absorbed.length === 0 &&
        index === candidates.length - 1 &&
        width * widthOf(column) < 1e7 &&
        widthOf(column) < table.rowCount / 5;
      if ((width += widthOf(column)) > most && !isLargest) reasons.set(column, 'too many design columns');
    });
  for (const column of candidates) if (column.missing === table.rowCount) reasons.set(column, 'empty');
  const [ofTarget, ofAll] = [[target], [target, ...candidates.filter((column) => !reasons.has(column))]].map(
    (columns) => sum(markGaps(columns.filter(({ missing }) => missing > 0).map(variableOf), table.rowCount)),
  );
  const missing =
    start.missing ?? (ofAll - ofTarget > Math.max(1, affordableLoss * table.rowCount) ? 'fill' : undefined);

  const terms = candidates.filter((column) => !reasons.has(column)).map(({ name }) => [columnAtom(name)]);
  const left = table.columns.filter((column) => reasons.has(column));
  const subtracted = left.filter(({ name }) => dot.includes(name)).map(({ name }) => ` - ${quoteName(name)}`);
  const barred = absorbed.map(({ name }) => [columnAtom(name)]);
  const formula =
    terms.length > 12 && subtracted.length < terms.length && barred.length === 0
      ? `${quoteName(target.name)} ~ .${subtracted.join('')}`
      : printFormula({ target: columnAtom(target.name), terms, intercept: true, offsets: [], absorbed: barred });
  const leftOut = left.map((column) => `${column.name} (${reasons.get(column)})`);
  const message = `This first model leaves out ${listOf(leftOut, 8)}. Put any of them in under Columns.`;
  const notices: Notice[] = left.length ? [{ code: 'left-out', message, sources: left.map(({ name }) => name) }] : [];
  return { model: { ...start, formula, ...(missing && { missing }) }, notices: [...questions, ...notices] };
}

/** `grouped` are the columns of one-hot groups. Of equals the last is taken, since files mostly end in their target. */
function likeliestTarget(columns: Column[], grouped: string[], rowCount: number): Column | undefined {
  const isLoneFlag = (column: Column): boolean =>
    isNumeric(column) && column.extent.high === 1 && column.extent.low === 0 && column.extent.total === 1;
  const preferences: ((column: Column) => boolean)[] = [
    ({ missing }) => 2 * missing <= rowCount,
    (column) => !isLoneFlag(column),
    ({ name }) => targetNames.test(name),
    ({ type }) => type === 'number',
    ({ name }) => !grouped.includes(name) && !periodNames.test(name) && !namesUnits(name),
  ];
  return preferences
    .reduce(
      (best, isPreferred) => (best.some(isPreferred) ? best.filter(isPreferred) : best),
      columns.filter((column) => column.type === 'number' || hasTwoClasses(column)),
    )
    .at(-1);
}

function hasTwoClasses(column: Column): boolean {
  return !isNumeric(column) && column.levels.length === 2;
}

/** Numbers that only count the rows, or that are called an id and differ in every row. */
function isRowNumber(column: Column): boolean {
  if (column.type !== 'number' || !isNumeric(column)) return false;
  const { values, name } = column;
  if (isCalledId(name)) return new Set(values.subarray(0, 1000)).size === Math.min(1000, values.length);
  return countsRows(column);
}

/** Many levels that recur, with few gaps. Numbers count only under the name of an id. */
function isLargeFactor(table: Table, column: Column): boolean {
  if (column.type === 'date' || column.type === 'tags' || column.missing > (affordableLoss * table.rowCount) / 3)
    return false;
  if (isNumeric(column) && !namesUnits(column.name)) return false;
  const count = isNumeric(column)
    ? codeColumn(column.values).distinct.length
    : (column.distinct ?? column.levels.length);
  return count > largeLevels && count <= table.rowCount / 2;
}
