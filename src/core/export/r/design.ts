import { rString, rVector, type Paragraph } from '../literal';
import { usesPart, type BlockPart, type DesignPlan } from '../plan/design-plan';

/** Leaves `X`, the design matrix. */
export function rDesign(plan: DesignPlan): Paragraph[] {
  const { blocks, names, omitted } = plan;
  return [
    [usesPart(plan, 'number') && number],
    [usesPart(plan, 'one-hot') && oneHot],
    [usesPart(plan, 'treatment') && treatment],
    [usesPart(plan, 'sum') && sumCoded],
    [blocks.some((parts) => parts.length > 1) && interact],
    [
      '# The design matrix.',
      'X <- cbind(',
      blocks.map((parts) => `  ${parts.length ? parts.map(spell).reduce(cross) : intercept}`).join(',\n'),
      ')',
      names && `colnames(X) <- ${rVector(names)}`,
      omitted.length > 0 && `X <- X[, !colnames(X) %in% ${rVector(omitted)}, drop = FALSE]`,
    ],
  ];
}

function spell(part: BlockPart): string {
  const name = rString(part.name);
  switch (part.kind) {
    case 'number':
      return `number(${name})`;
    case 'one-hot':
      return `one_hot(${name})`;
    case 'treatment':
      return `treatment(${name}, reference = ${rString(part.dropped)})`;
    case 'sum':
      return `sum_coded(${name}, omit = ${rString(part.dropped)})`;
  }
}

function cross(left: string, right: string): string {
  return `interact(${left}, ${right})`;
}

const intercept = 'Intercept = rep(1, nrow(data))';

const number = 'number <- function(name) matrix(data[[name]], dimnames = list(NULL, name))';

const oneHot = `# An indicator for every level.
one_hot <- function(name) {
  kept <- levels(data[[name]])
  columns <- 1 * outer(as.character(data[[name]]), kept, "==")
  structure(columns, dimnames = list(NULL, paste0(name, "[", kept, "]")))
}`;

const treatment = `# An indicator for every level but the reference.
treatment <- function(name, reference) {
  kept <- setdiff(levels(data[[name]]), reference)
  columns <- 1 * outer(as.character(data[[name]]), kept, "==")
  structure(columns, dimnames = list(NULL, paste0(name, "[T.", kept, "]")))
}`;

const sumCoded = `# For every level but one: 1 in its rows, and -1 in those of the omitted level.
sum_coded <- function(name, omit) {
  kept <- setdiff(levels(data[[name]]), omit)
  columns <- outer(as.character(data[[name]]), kept, "==") - (data[[name]] == omit)
  structure(columns, dimnames = list(NULL, paste0(name, "[S.", kept, "]")))
}`;

const interact = `# The product of every pair of columns.
interact <- function(left, right) {
  pairs <- expand.grid(a = seq_len(ncol(left)), b = seq_len(ncol(right)))
  columns <- left[, pairs$a, drop = FALSE] * right[, pairs$b, drop = FALSE]
  structure(columns, dimnames = list(NULL, paste0(colnames(left)[pairs$a], ":", colnames(right)[pairs$b])))
}`;
