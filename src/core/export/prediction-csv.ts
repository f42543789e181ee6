import type { Bounds, Prediction } from '../report/prediction';
import { characterOf } from '../table/split/row-splitter';
import type { WrittenRow } from '../table/split/rows';
import { type Table, whyUnread } from '../table/table';
import { type Cell, namesBeside, toCsv } from './csv';

/** The rows of a file as they are written, ragged ones too, a batch at a time. */
export interface WrittenRows {
  names: string[];
  batches: Iterable<WrittenRow[]>;
}

/** Columns are only ever added at the end, so an interval stands before the note only for least squares. */
function resultColumns(prediction: Prediction): { added: string[]; columns: Cell[][] } {
  const { intervals, notes: note, probabilities = [], isLeastSquares } = prediction;
  const { low, high, meanLow, meanHigh } = intervals ?? {};
  const bounds = { low, high, meanLow, meanHigh };
  const all: Record<string, Cell[] | undefined> = {
    prediction: prediction.predictions,
    ...(isLeastSquares ? { ...bounds, note } : { note, ...bounds }),
    originalPrediction: prediction.originalPredictions,
    originalMean: prediction.originalMeans,
    class: prediction.predictedClasses,
    median: prediction.medians,
  };
  for (const name of Object.keys(probabilities.find(Boolean) ?? {}))
    all[`P(${name})`] = probabilities.map((own) => own?.[name] ?? null);
  return {
    added: Object.keys(all).filter((name) => all[name]),
    columns: Object.values(all).filter((cells) => !!cells),
  };
}

/** A piece fits in a pipe, so that its reader works while the next is written. */
const pieceRows = 500;

/** One row for each row that was read from the new file, with its line, in pieces. */
export function* predictionCsv(prediction: Prediction): Generator<string> {
  const { added, columns: results } = resultColumns(prediction);
  const columns = [prediction.lines, ...results];
  yield toCsv([['line', ...added]]);
  for (let start = 0; start < prediction.lines.length; start += pieceRows) {
    const notes = prediction.notes.slice(start, start + pieceRows);
    const isPlain = added.at(-1) === 'note' && !prediction.probabilities && notes.every((note) => note === '');
    const plain = isPlain ? plainRows(columns.slice(0, -1) as Bounds[], start, notes.length) : undefined;
    yield plain ?? toCsv(notes.map((_, offset) => columns.map((cells) => cells[start + offset])));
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
  const { added, columns } = resultColumns(prediction);
  const last = names.length - 1;
  yield toCsv([namesBeside(names, added)]);
  let row = 0;
  for (const batch of batches) {
    yield toCsv(
      batch.map(({ line, cells }) => {
        const isRead = table.lines[row] === line;
        const own = names.map((_, at) =>
          at === last && !isRead ? cells.slice(last).join(characterOf(table.layout.delimiter)) : (cells[at] ?? ''),
        );
        const results = isRead
          ? columns.map((values) => values[row])
          : added.map((name) => (name === 'note' ? whyUnread(table, line) : null));
        row += Number(isRead);
        return [...own, ...results];
      }),
    );
  }
}

/** The one row that was typed, then its prediction. */
export function predictionBesideCells(prediction: Prediction, cells: [name: string, text: string][]): string {
  const { added, columns } = resultColumns(prediction);
  const names = cells.map(([name]) => name);
  return toCsv([namesBeside(names, added), [...cells.map(([, text]) => text), ...columns.map(([value]) => value)]]);
}
