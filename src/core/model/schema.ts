import * as v from 'valibot';

const described = <Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.OptionalSchema<Schema, undefined> =>
  v.optional(v.pipe(schema, v.description(description)) as v.GenericSchema as Schema);

const texts = v.array(v.string());
const share = v.pipe(v.number(), v.minValue(0), v.maxValue(1));

const groupSchema = v.strictObject({
  name: v.string(),
  columns: texts,
  other: described(v.boolean(), 'Whether a row with none of them set has the level (other). Otherwise it is missing.'),
});

const readSchema = v.strictObject({
  delimiter: described(
    v.pipe(v.string(), v.regex(/^([^"\r\n]|spaces)$/, 'must be one character, not a quote, or "spaces"')),
    'The character between cells, or "spaces" for any run of them.',
  ),
  sheet: described(v.string(), "A workbook's sheet. By default the first that holds a table."),
  decimal: described(v.picklist(['.', ',']), 'The decimal mark.'),
  encoding: described(v.string(), 'How bytes become text, such as windows-1252. A byte-order mark overrides it.'),
  dateOrder: described(v.picklist(['dmy', 'mdy', 'ymd']), 'The order of day, month and year in dates.'),
  header: described(v.boolean(), 'Whether the first row holds names. Without one the columns are V1, V2, …'),
  skip: described(v.pipe(v.number(), v.integer(), v.minValue(0)), 'Lines to skip above the header.'),
  rows: described(v.pipe(v.number(), v.integer(), v.minValue(1)), 'The most rows to read, from the first on.'),
  units: described(v.boolean(), 'Whether the rows under the header describe it, as units do, and are skipped.'),
  rowNames: described(v.boolean(), 'Where rows have a cell more than the header, whether that is their first.'),
  pad: described(v.boolean(), 'Whether a row that lacks its last cells gets gaps there. Otherwise it is left out.'),
  totals: described(v.picklist(['drop', 'keep']), 'Whether rows of totals are left out.'),
  oneTable: described(v.boolean(), 'Whether the rows under a second header are rows of the first table.'),
  na: described(texts, 'Texts that mean missing, in place of the defaults.'),
  alsoNa: described(texts, 'More texts that mean missing, beside the others.'),
  groups: described(v.array(groupSchema), 'Columns of 0 and 1 to read as one category.'),
});

const columnSchema = v.strictObject({
  name: v.string(),
  type: described(v.picklist(['number', 'date', 'category', 'text', 'tags']), 'Overrides the type that was inferred.'),
  reference: described(v.string(), 'The level to drop.'),
  na: described(texts, 'Texts that mean missing in this column.'),
  alsoNa: described(texts, 'More texts that mean missing in this column.'),
  blank: described(v.picklist(['level', 'missing']), 'What an empty cell is. By default a level only in a tick box.'),
  percent: described(v.picklist(['share', 'points']), 'Whether 12% is 0.12 or, by default, 12.'),
  order: described(texts, 'Levels that come first, in this order.'),
  merge: described(v.array(v.strictObject({ into: v.string(), levels: texts })), 'Levels to treat as one.'),
});

const exclusionSchema = v.strictObject({
  line: v.pipe(v.number(), v.integer(), v.minValue(1)),
  cells: described(
    v.array(v.strictTuple([v.string(), v.union([v.string(), v.number()])])),
    'Some of the columns with their values in that row, by which it is known again.',
  ),
});

const penaltySchema = v.strictObject({
  kind: described(v.picklist(['none', 'ridge', 'lasso', 'elastic-net']), 'The penalty on the coefficients.'),
  alpha: described(
    v.union(
      [v.pipe(v.number(), v.minValue(0), v.maxValue(1e100)), v.literal('cv')],
      'must be a number from 0 up, or cv',
    ),
    'The strength of the penalty, or "cv" to choose it by cross-validation.',
  ),
  l1Ratio: described(share, 'The share of lasso in an elastic net.'),
  intercept: described(v.boolean(), 'Whether the intercept is penalised too.'),
  standardize: described(v.boolean(), 'Whether numeric columns are penalised at unit standard deviation.'),
});

export const modelSchema = v.strictObject({
  version: v.literal(1),
  data: described(v.string(), 'The CSV, relative to this file.'),
  read: described(readSchema, 'Overrides how the file is read.'),
  formula: described(v.string(), 'The target and the terms, such as log(price) ~ size + city.'),
  where: described(v.string(), "The rows to use, such as size < 300 & city != 'Lyon'."),
  testWhere: described(v.string(), 'The rows to hold out and score, such as year == 2024.'),
  foldsBy: described(v.string(), 'A column whose values cross-validation keeps whole.'),
  excluded: described(v.array(exclusionSchema), 'Rows to leave out.'),
  columns: described(v.array(columnSchema), 'Choices for single columns.'),
  coding: described(v.picklist(['auto', 'treatment', 'one-hot', 'sum']), 'How a category becomes columns.'),
  omit: described(texts, 'Design columns to leave out.'),
  missing: described(
    v.picklist(['drop', 'level', 'fill']),
    'Whether a gap drops its row, is a level of a category, or is also filled and marked in a number.',
  ),
  family: described(v.string(), 'The distribution of the target.'),
  link: described(v.string(), "How the mean follows from the terms. Without it, the family's first."),
  positive: described(v.string(), 'The class that counts as 1.'),
  threshold: described(share, 'The probability from which that class is predicted.'),
  horizon: described(
    v.pipe(v.number(), v.minValue(0)),
    'For durations: the time past which the chance of lasting is given.',
  ),
  penalty: described(penaltySchema, 'Ridge, lasso or elastic net.'),
  solver: described(v.picklist(['auto', 'normal-equation', 'gradient-descent']), 'How the fit is computed.'),
  se: described(v.string(), 'The kind of standard errors, such as hc1 or cluster:COLUMN.'),
  secondCluster: described(v.string(), 'With clustered errors, a column that clusters them a second way.'),
  time: described(v.string(), 'The column that orders the rows in time.'),
  unit: described(v.string(), "With a time, the column of a panel's units."),
  weights: described(v.string(), 'A column of precision weights.'),
  frequency: described(v.string(), 'A column that says how many rows each row stands for.'),
});
