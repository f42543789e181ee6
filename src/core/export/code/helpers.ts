// Functions that a formula calls to turn a column into what the model needs.
import type { Helper } from '../../design/transforms/spelling';

export const blankAsMissing: Helper = {
  name: 'blank_as_na',
  r: (name) => `# read.csv() leaves an empty cell of text as "".
${name} <- function(values) replace(values, values %in% "", NA)`,
};

export const daysOf: Helper = {
  name: 'days',
  r: (name) => String.raw`# Days since 1970-01-01, from dates or from texts such as 2021-09-01 and 2021-09-01 18:30.
${name} <- function(dates) {
  if (inherits(dates, "Date")) return(as.numeric(dates))
  ended <- sub("^(\\d{4}[^Z]*)Z?$", "\\1;", sub("T", " ", dates))  # strptime() would ignore what follows its format.
  read <- function(time) as.numeric(strptime(ended, paste0("%Y-%m-%d", time, ";"), "UTC"))
  pmin(read(""), read(" %H:%M"), read(" %H:%M:%OS"), na.rm = TRUE) / 86400
}`,
  python: (name) => `def ${name}(dates):
    """Days since 1970-01-01."""
    return (pd.to_datetime(dates, format="ISO8601") - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(days=1)`,
};

export const gapsAs: Helper = {
  name: 'gaps_as',
  r: (name) =>
    `${name} <- function(values, level) replace(as.character(values), is.na(values) | is.infinite(values), level)`,
  python: (name) => `def ${name}(values, level):
    values = pd.Series(values, dtype=object)
    return values.mask(values.isna() | values.isin([np.inf, -np.inf]), level).to_numpy()`,
};

export const indicators: Helper = {
  name: 'indicators',
  r: (name) => `# A column for each level that is kept: 1 in its rows, and -1 in those of the level \`against\`.
${name} <- function(values, levels, kept = seq_along(levels), against = 0) {
  codes <- match(values, levels)
  outer(codes, kept, "==") - (codes == against)
}`,
  python: (name) => `def ${name}(values, levels, kept=None, against=None):
    """A column for each level that is kept: 1 in its rows, and -1 in those of the level \`against\`."""
    codes = pd.Index(levels, dtype=object).get_indexer(values.astype(object))[:, None]
    columns = 1.0 * (codes == (kept or range(len(levels)))) - (codes == against)
    return np.where(codes < 0, np.nan, columns)`,
};

export const tagColumns: Helper = {
  name: 'tags',
  r: (name) => String.raw`# A column for each tag. A gap, or a tag that is not listed, gives NA.
${name} <- function(values, separator, listed) {
  cells <- lapply(strsplit(as.character(values), separator, fixed = TRUE), trimws, whitespace = "[\\h\\v]")
  do.call(rbind, lapply(cells, function(cell) (listed %in% cell) * if (all(cell %in% c(listed, ""))) 1 else NA))
}`,
  python: (name) => `def ${name}(values, separator, listed):
    """A column for each tag. A gap, or a tag that is not listed, gives NaN."""
    cells = [{None} if pd.isna(cell) else {tag.strip() for tag in str(cell).split(separator)} for cell in values]
    return np.array([[float(tag in cell) if cell <= {*listed, ""} else np.nan for tag in listed] for cell in cells])`,
};

export const relabelled: Helper = {
  name: 'relabel',
  r: (name) => `${name} <- function(values, levels, labels) labels[match(values, levels)]`,
  python: (name) => `def ${name}(values, levels, labels):
    """The label of each value. A value that is not among the levels gives NaN."""
    codes = pd.Index(levels, dtype=object).get_indexer(pd.Series(values, dtype=object))
    return np.array([*labels, np.nan], dtype=object if isinstance(labels[0], str) else float)[codes]`,
};
