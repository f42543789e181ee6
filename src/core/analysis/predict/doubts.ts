import type { NoticeCode } from '../../base/notice';
import { listOf } from '../../base/wording';
import type { Design } from '../../design/design';
import type { PredictedRows } from '../../inference/fit';
import { indicesWhere } from '../../linalg/codes';
import type { UnseenRule } from '../../report/prediction';
import { isNumeric } from '../../table/column';
import { type Table, columnNamed } from '../../table/table';
import { formatValue, usedExtent } from '../effects/settings';
import type { FittedModel } from '../fit';

/** Why some new rows get no prediction, or one that is a guess. */
interface Doubt {
  code: NoticeCode;
  reasons: [row: number, reason: string][];
  isWithheld?: boolean;
  describe: (where: string, reasons: string) => string;
}

/** The gravest first. Only the rows of a `file` are set against the range of the training rows. */
export function doubtsAbout(fitted: FittedModel, rows: PredictedRows, rule: UnseenRule, file?: Table): Doubt[] {
  const { fit, design, firstReport } = fitted;
  const zeros = `Every indicator is 0${design.model.coding === 'treatment' ? ', as for the reference level,' : ''}`;
  const titles = firstReport.dependencies.filter(({ cause }) => cause !== 'dummy-trap').map(({ title }) => title);
  const unlike = `unlike anything in the training rows (${listOf(titles, 3) || rows.whyUndetermined})`;
  const undetermined = [...rows.undetermined];
  return [
    {
      code: 'rows-dropped',
      reasons: [...rows.missing].map(([row, name]) => [row, `${name} is missing or not finite`]),
      isWithheld: true,
      describe: (where, reasons) => `No prediction for ${where}: ${reasons}.`,
    },
    {
      code: 'unseen-level',
      reasons: [...rows.unseen].map(([row, level]) => [row, `${level} was not in the training rows`]),
      isWithheld: rule !== 'zeros',
      describe: (where, reasons) => `${rule === 'zeros' ? `${zeros} in` : 'No prediction for'} ${where}: ${reasons}.`,
    },
    {
      code: 'new-group',
      reasons: [...(rows.averaged ?? [])].map(([row, level]) => [row, `${level} is new, and gets the average`]),
      describe: (where, reasons) => `In ${where}, ${reasons}.`,
    },
    fit.settlesUndetermined
      ? {
          code: 'set-by-penalty',
          reasons: undetermined
            .filter((row) => !rows.unseen.has(row))
            .map((row) => [row, 'set by the penalty, not by the data']),
          describe: (where) => `The penalty, not the data, sets the prediction for ${where}, ${unlike}.`,
        }
      : {
          code: 'not-estimable',
          reasons: undetermined.map((row) => [row, 'not determined by the training rows']),
          isWithheld: true,
          describe: (where) => `No prediction for ${where}, ${unlike}.`,
        },
    {
      code: 'beyond-knots',
      reasons: [...rows.beyond].map(([row, label]) => [row, `beyond the outer knots of ${label}`]),
      describe: (where, reasons) =>
        `The prediction for ${where} is a guess: it lies ${reasons}, where no data held the curve.`,
    },
    {
      code: 'outside-data',
      reasons: file ? farOutside(design, file) : [],
      describe: (where, reasons) => `The prediction for ${where} is a guess: ${reasons}.`,
    },
  ];
}

/** New rows often lie just outside the training rows. Further out than this share of their range, that is worth a word. */
const farShare = 0.25;

function farOutside(design: Design, table: Table): [number, string][] {
  return design.spec.sources.flatMap((name) => {
    const [own, fresh] = [design.store.table, table].map((each) => columnNamed(each, name));
    if (!isNumeric(own) || !isNumeric(fresh)) return [];
    const { low, high } = usedExtent(design, own);
    const isFar = (value: number): boolean => Math.max(low - value, value - high) > farShare * (high - low);
    if (!isFar(fresh.extent.low) && !isFar(fresh.extent.high)) return [];
    const reason = `${name} is far outside the training rows (${formatValue(own, low)} to ${formatValue(own, high)})`;
    const rows = indicesWhere(table.rowCount, (row) => isFar(fresh.values[row]));
    return Array.from(rows, (row): [number, string] => [row, reason]);
  });
}
