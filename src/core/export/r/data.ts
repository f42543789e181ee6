import { isNumeric } from '../../table/column';
import { rColumn, spellVariable } from '../arithmetic';
import { rString, rVector, type Paragraph } from '../literal';
import type { DataPlan, FactorPlan, Source } from '../plan/data-plan';
import { rReaders, rValues } from './values';

/** Leaves `data`, the model's variables on the rows used. */
export function rData(plan: DataPlan): Paragraph[] {
  const { sources, derived, factors } = plan;
  return [
    [sources.some(({ missing }) => missing.length > 0) && blankOut],
    [sources.some(({ merges, accented }) => merges.length + accented.length > 0) && recode],
    ...rReaders(sources.map(({ column }) => column).filter(isNumeric)),
    ['# Types, and the texts that mean missing.', 'data <- cells', ...sources.flatMap(convert)],
    derived.map(({ name, variable }) => `${rColumn(name)} <- ${spellVariable(variable, 'r')}`),
    [
      '# The rows used.',
      plan.mayBeInfinite && 'data[] <- lapply(data, function(column) replace(column, is.infinite(column), NA))',
      // Empty lines, which are no rows to Fullrank, reach a script as empty cells.
      `data <- data[rowSums(cells != "") > 0 & complete.cases(data[${rVector(plan.required)}]), , drop = FALSE]`,
      ...plan.positive.map((name) => `data <- data[${rColumn(name)} > 0, , drop = FALSE]`),
      `stopifnot(nrow(data) == ${plan.rowCount})`,
    ],
    factors.length === 0
      ? []
      : [
          '# Levels, in order.',
          ...factors.flatMap(setLevels),
          'stopifnot("A level is not listed" = !anyNA(Filter(is.factor, data)))',
        ],
  ];
}

function convert(source: Source): Paragraph {
  const { column, missing, sentinels, merges, accented } = source;
  const own = rColumn(column.name);
  const text = missing.length ? `blank_out(${own}, ${rVector(missing)})` : own;
  if (!isNumeric(column)) {
    const decomposed = accented.map((level) => level.normalize('NFD'));
    const merged = new Map(merges.flatMap(({ into, levels }) => levels.map((level) => [level, into] as const)));
    return [
      accented.length > 0 && '# An accent may be written as a character of its own.',
      accented.length > 0 && `${own} <- recode(${own}, from = ${rVector(decomposed)}, to = ${rVector(accented)})`,
      text !== own && `${own} <- ${text}`,
      merged.size > 0 &&
        `${own} <- recode(${own}, from = ${rVector([...merged.keys()])}, to = ${rVector([...merged.values()])})`,
    ];
  }
  return [
    `${own} <- ${rValues(column, text)}`,
    sentinels.length > 0 && `${own} <- blank_out(${own}, ${rVector(sentinels)})`,
  ];
}

function setLevels({ name, levels, isNumeric, missingLevel }: FactorPlan): Paragraph {
  const own = rColumn(name);
  const all = rVector(missingLevel === undefined ? levels : [...levels, missingLevel]);
  if (isNumeric) {
    return [
      missingLevel !== undefined && `${own}[is.na(${own})] <- Inf  # Gaps sort last.`,
      `${own} <- factor(match(${own}, sort(unique(${own}))), labels = ${all})`,
    ];
  }
  return [
    missingLevel !== undefined && `${own}[is.na(${own})] <- ${rString(missingLevel)}`,
    `${own} <- factor(${own}, levels = ${all})`,
  ];
}

const blankOut = 'blank_out <- function(values, missing) replace(values, values %in% missing, NA)';

const recode = 'recode <- function(text, from, to) ifelse(text %in% from, to[match(text, from)], text)';
