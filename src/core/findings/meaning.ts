import { capitalized, formatNumber, formatRatio, listOf } from '../base/wording';
import type { Piece } from '../design/columns/pieces';
import { withinLevels } from '../design/columns/projection';
import { isSumCoded } from '../design/columns/references';
import type { Design } from '../design/design';
import { loggedBy } from '../design/transforms/logged';
import { isFactor, isFlag, sourcesOf, type Variable, wholeKey } from '../design/variable';
import { identityLink } from '../family/links';
import type { Fit } from '../inference/fit';
import type { Coefficient } from '../report/fit';
import { levelInWords } from './explain';

/** One plain sentence on what a coefficient means under the model's coding. */
export function coefficientMeaning(design: Design, fit: Fit, coefficients: Coefficient[], column: number): string {
  const coefficient = coefficients.at(column);
  if (!coefficient) return '';
  const { name, estimate, estimable, unbounded } = coefficient;
  if (unbounded)
    return `${name} has no finite estimate: the fit keeps improving as it grows, so the number shown means nothing.`;
  if (!estimable && fit.settlesUndetermined)
    return `${name} is tied with other columns: lasso can move weight among them without changing a prediction, so read them together.`;
  if (!estimable)
    return `The data do not determine ${name}: ${formatNumber(estimate, 3)} is one of many values that give the same predictions, so do not interpret it.`;

  const { piece, levels } = fit.columns[column];
  const { coding, logged, droppedLevels } = design.model;
  const { predictors } = design.roles;
  const { link, ratio: multiplied } = fit.likelihood;
  const outcome = fit.predictorInWords(column);
  const value = formatNumber(estimate, 3);
  const size = formatNumber(Math.abs(estimate), 3);
  const original = logged?.shift === 0 ? logged : undefined;
  const ratioOf = (change: number): string => (multiplied ? ` (${multiplied} × ${formatRatio(Math.exp(change))})` : '');
  const ratio = ratioOf(estimate);
  const percent = (change: number): string =>
    `${formatNumber(100 * Math.abs((original?.base ?? NaN) ** change - 1), 3)}%`;
  const gap = `${size} ${estimate < 0 ? 'below' : 'above'}`;
  const partners = (variables: Variable[]): Variable[] =>
    [...new Set(design.terms.filter((term) => variables.every((variable) => term.includes(variable))).flat())].filter(
      (variable) => !variables.includes(variable),
    );
  const baseline = (variable: Variable): string => {
    if (!isFactor(variable)) return `${variable.atom.label} is ${variable.isCondition ? 'false' : 0}`;
    if (coding === 'one-hot' && !isFlag(variable)) return `${variable.atom.label} is left aside`;
    if (isSumCoded(variable, coding)) return `${variable.atom.label} is averaged over its levels`;
    return `${variable.atom.label} is ${variable.levels[droppedLevels.get(variable) ?? 0]}`;
  };
  const where = (variables: Variable[]): string =>
    variables.length ? ` where ${listOf(variables.map(baseline), 3)}` : '';
  const omitted = design.omitted.filter((other) => other.piece === piece);
  if (piece.term < 0) {
    if (design.omitted.length || coding === 'one-hot')
      return `The intercept: ${outcome} is ${value} where every other design column is 0.`;
    return `The intercept: ${outcome} is ${value}${where(predictors)}.`;
  }

  const own = predictors.filter(({ atom }) => piece.variables.some((each) => wholeKey(each) === atom.key));
  const curve = own.find((variable) => !isFactor(variable) && variable.parts && !variable.tags && !variable.reference);
  if (curve)
    return `${name} is one of the columns that together draw the curve of ${listOf(curve.atom.sources)}, and cannot be read alone.`;
  const sources = sourcesOf(piece.variables);
  const relatives = predictors.filter(
    (other) =>
      !own.includes(other) &&
      ![other, ...own].some(({ atom }) => atom.marksFill) &&
      other.atom.sources.some((name) => sources.includes(name)),
  );
  if (relatives.length > 0) {
    const shared = sourcesOf(relatives).filter((name) => sources.includes(name));
    const labels = relatives.map(({ atom }) => atom.label);
    return `${value} cannot be read alone: a change in ${listOf(shared, 3)} also changes ${listOf(labels, 3)}, so its effect depends on where it starts, and can have the other sign.`;
  }

  const others = design.terms.length > 1 ? ', other columns held equal' : '';
  const held = where(partners(own)) + (withinLevels(design.projection) || others);
  const names = piece.factors.map((factor, at) => levelInWords(factor, factor.levels[levels[at]]));
  const numbers = piece.numbers.map(({ atom }) => atom.label).join(' × ');
  const step = piece.numbers.every(({ tags }) => tags)
    ? 'having the tag'
    : piece.numbers.every(({ isCondition }) => isCondition)
      ? 'meeting'
      : 'one more unit of';
  const inner = piece.numbers.length === 1 ? loggedBy(piece.numbers[0].atom) : undefined;
  const [cause, change] =
    inner?.shift === 0
      ? [`10% more ${inner.label}`, (estimate * Math.log(1.1)) / Math.log(inner.base)]
      : [`${step} ${numbers}`, estimate];
  const direction = estimate < 0 ? 'less' : 'more';
  const result = original
    ? `${percent(change)} ${direction} in ${original.label}`
    : `${formatNumber(Math.abs(change), 3)} ${direction} in ${outcome}${ratioOf(change)}`;
  const moves = `${cause} goes with ${result}${held}.`;
  const [factor] = piece.factors;
  if (!factor) return capitalized(moves);
  if (piece.factors.length > 1)
    return `Being ${listOf(names)} together adds ${value} to ${numbers ? `the slope of ${numbers}` : outcome + ratio}, beyond what the lower-order terms give.`;

  const isFull = piece.full.length > 0;
  const dropped = isFull ? [] : [factor.levels[droppedLevels.get(factor) ?? 0]];
  const references = [...dropped, ...omitted.map((other) => factor.levels[other.levels[0]])];
  const against =
    isSumCoded(factor, coding) && !isFull ? `the average of ${factor.atom.label}'s levels` : listOf(references, 3);
  const isShared = ({ factors, numbers }: Piece): boolean =>
    factors.length === 0 &&
    numbers.length === piece.numbers.length &&
    numbers.every((each) => piece.numbers.includes(each));
  const isOwn = isFull && !design.columns.some((other) => isShared(other.piece));
  if (isOwn && numbers) return `In ${names[0]}, ${moves}`;
  if (isOwn)
    return `${names[0]}'s own intercept: ${outcome} is ${value} there${where(predictors.filter((variable) => variable !== factor))}.`;
  const base = against || 'the baseline that all levels share';
  if (numbers) return `The slope of ${numbers} in ${names[0]} is ${gap} that in ${base}.`;
  if (original && against)
    return `${names[0]} is ${percent(estimate)} ${estimate < 0 ? 'below' : 'above'} ${base} in ${original.label}${held}.`;
  return `${names[0]} is ${gap} ${base}${link === identityLink ? '' : ` in ${outcome}${ratio}`}${held}.`;
}

/** The column of the file whose effect answers what a coefficient cannot, if it cannot be read alone. Tags have none. */
export function effectToSee(design: Design, fit: Fit, coefficients: Coefficient[], column: number): string | undefined {
  const piece = fit.columns.at(column)?.piece;
  if (!piece || piece.term < 0) return undefined;
  const sources = sourcesOf(piece.variables);
  const holders = design.terms.filter((term) => sourcesOf(term).some((name) => sources.includes(name)));
  const isPlain =
    fit.likelihood.link === identityLink &&
    !design.model.logged &&
    coefficients[column].estimable &&
    holders.length === 1 &&
    piece.variables.length === 1 &&
    piece.full.length === 0 &&
    piece.numbers.every(({ partOf }) => !partOf);
  const tags = sourcesOf(design.roles.predictors.filter((variable) => !isFactor(variable) && variable.tags));
  return isPlain ? undefined : sources.find((name) => !tags.includes(name));
}
