import type { Bounds, Prediction } from '../report/prediction';
import { characterOf } from '../table/split/row-splitter';
import { type Table, whyUnread } from '../table/table';
import { type Cell, namesBeside, toCsv } from './csv';

/** The rows of a file as they are written, ragged ones too, a batch at a time. */
export interface WrittenRows {
  names: string[];
  batches: Iterable<{ line: number; cells: string[] }[]>;
}

/** Columns are only ever added at the end, so an interval stands before the note only for least squares. */
function resultColumns({
  predictions,
  intervals,
  notes,
  probabilities,
  isLeastSquares,
  originalPredictions,
  originalMeans,
  predictedClasses,
  medians,
}: Prediction): [name: string, cells: Cell[]][] {
  const { low, high, meanLow, meanHigh } = intervals ?? {};
  const bounds = Object.entries({ low, high, meanLow, meanHigh });
  const classes = Object.keys(probabilities?.find(Boolean) ?? {});
  const all: [string, Cell[] | undefined][] = [
    ['prediction', predictions],
    ...(isLeastSquares ? bounds : []),
    ['note', notes],
    ...(isLeastSquares ? [] : bounds),
    ['originalPrediction', originalPredictions],
    ['originalMean', originalMeans],
    ['class', predictedClasses],
    ['median', medians],
    ...classes.map((name): [string, Cell[] | undefined] => [
      `P(${name})`,
      probabilities?.map((own) => own?.[name] ?? null),
    ]),
  ];
  return all.flatMap(([name, cells]) => (cells ? [[name, cells]] : []));
}

/** A piece fits in a pipe, so that its reader works while the next is written. */
const pieceRows = 500;

/** One row for each row that was read from the new file, with its line, in pieces. */
export function* predictionCsv(prediction: Prediction): Generator<string> {
  const { lines } = prediction;
  const columns: [string, Cell[]][] = [['line', lines], ...resultColumns(prediction)];
  yield toCsv([columns.map(([name]) => name)]);
  const numbers = columns.slice(0, -1).map(([, cells]) => cells as Bounds);
  for (let start = 0; start < lines.length; start += pieceRows) {
    const notes = prediction.notes.slice(start, start + pieceRows);
    yield (
      (columns.at(-1)?.[0] === 'note' &&
        !prediction.probabilities &&
        notes.every((note) => note === '') &&
        plainRows(numbers, start, notes.length)) ||
      toCsv(notes.map((_, offset) => columns.map(([, cells]) => cells[start + offset])))
    );
  }
}

/** Rows of numbers with an empty last cell, unless a number is lacking. JSON prints one flat list in two thirds of the time. */
function plainRows(columns: Bounds[], start: number, count: number): string | undefined {
  const list: number[] = [];
  for (let row = start; row < start + count; row++) {
    for (const cells of columns) {
      const value = cells[row];
      if (value === null) return undefined;
      list.push(value);
    }
    list.push(NaN);
  }
  return `${JSON.stringify(list).slice(1, -5).replaceAll('null,', '\n')}\n`;
}

/** Every row of the new file with its own cells, then its prediction. A row that could not be read says why. */
export function* predictionBesideRows(
  prediction: Prediction,
  { names, batches }: WrittenRows,
  table: Table,
): Generator<string> {
  const columns = resultColumns(prediction);
  const last = names.length - 1;
  yield toCsv([
    [
      ...names,
      ...namesBeside(
        names,
        columns.map(([name]) => name),
      ),
    ],
  ]);
  let row = 0;
  for (const batch of batches) {
    yield toCsv(
      batch.map(({ line, cells }) => {
        const isRead = table.lines[row] === line;
        const own = names.map((_, at) =>
          at === last && !isRead ? cells.slice(last).join(characterOf(table.layout.delimiter)) : (cells[at] ?? ''),
        );
        const results = isRead
          ? columns.map(([, values]) => values[row])
          : columns.map(([name]) => (name === 'note' ? whyUnread(table, line) : null));
        row += Number(isRead);
        return [...own, ...results];
      }),
    );
  }
}

/** The one row that was typed, then its prediction. */
export function predictionBesideCells(prediction: Prediction, cells: [name: string, text: string][]): string {
  const columns = resultColumns(prediction);
  const names = cells.map(([name]) => name);
  return toCsv([
    [
      ...names,
      ...namesBeside(
        names,
        columns.map(([name]) => name),
      ),
    ],
    [...cells.map(([, text]) => text), ...columns.map(([, [value]]) => value)],
  ]);
}
