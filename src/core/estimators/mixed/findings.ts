import type { Notice } from '../../base/notice';
import { type Fix, type Refusal, refuse } from '../../base/refusal';
import { formatRatio, listOf, plural } from '../../base/wording';
import { formulaPatch, leastGroups } from '../../design/common-fixes';
import type { FrameChoices } from '../../design/frame-choices';
import { categoryAtom } from '../../design/transforms/categories';
import { sourcesOf } from '../../design/variable';
import { withRandom } from '../../formula/edit';
import { distinctTerms, expandFormula, printRandom, type RandomTerm, termKey, type Terms } from '../../formula/terms';
import { dot, mean, norm, range, sum } from '../../linalg/vector';
import type { Patch } from '../../model/patch';
import { formatShare } from '../../report/headline';
import type { Report } from '../../report/report';
import type { MixedSolved } from './criteria';
import { cleanFactors, type PooledGroup, relativeCovariance, type Varying } from './groups';
import { redundantSlopes } from './overlaps';

// What the variances say, in the user's column names.

const mostCorrelation = 0.999;

function factorsOf({ groups, minimum: { at, result } }: MixedSolved): Float64Array[][] {
  return cleanFactors(groups, at, result.products.weights);
}

export function variancesOfGroups(solved: MixedSolved): NonNullable<Report['variances']> {
  const { dispersion } = solved.minimum.result;
  const ofGroups = factorsOf(solved).flatMap((rows, group) => {
    const matrix = relativeCovariance(solved.groups[group], rows);
    const { label, varying } = solved.groups[group];
    return varying.map(({ name, term }, at) => {
      const partners = range(at).filter((other) => varying[other].term === term);
      const correlations = partners.map(
        (other) => matrix[at][other] / Math.sqrt(matrix[at][at] * matrix[other][other]) || 0,
      );
      const sd = Math.sqrt(dispersion * matrix[at][at]);
      return { name: `${label}: ${name}`, sd, ...(partners.length > 0 && { correlations }) };
    });
  });
  return solved.unrestricted ? [...ofGroups, { name: 'Residual', sd: Math.sqrt(dispersion) }] : ofGroups;
}

/** Each group's variance is averaged over the rows (Johnson 2014), and the residual one is that of a row of average weight. */
export function spreadInWords(solved: MixedSolved): string {
  const { groups, unrestricted, response } = solved;
  const variances = factorsOf(solved).map((rows, at) => {
    const { values } = groups[at];
    return sum(values.flatMap((a, s) => values.map((b, t) => (dot(a, b) / a.length) * dot(rows[s], rows[t]))));
  });
  const residual = response.precisions ? 1 / mean(response.precisions) : 1;
  const spell = (write: (variance: number, label: string) => string): string =>
    listOf(groups.map(({ label }, at) => write(variances[at], label)));
  if (unrestricted)
    return `Of the spread that the terms leave, ${spell((variance, label) => `${formatShare(variance / (residual + sum(variances)))} lies between the levels of ${label}`)}.`;
  return `Against an average level, one that is an SD higher has ${spell((variance, label) => `${formatRatio(Math.exp(Math.sqrt(variance)))} times the ${response.likelihood.ratio} among ${label}`)}.`;
}

/** Changes the random terms of one group. */
export function randomPatch(
  model: FrameChoices,
  { variables }: PooledGroup,
  change: (term: RandomTerm, at: number) => RandomTerm[],
): Patch {
  const isOwn = ({ group }: RandomTerm): boolean =>
    termKey(group.map(categoryAtom)) === termKey(variables.map(({ atom }) => atom));
  return formulaPatch(model, (all) =>
    withRandom(all, all.random?.flatMap((term, at) => (isOwn(term) ? change(term, at) : [term])) ?? []),
  );
}

/** Refuses the random terms at some places, which overlap, and offers them as one. */
export function refuseOverlap(model: FrameChoices, places: number[]): Refusal {
  const { random = [] } = model.formula;
  const terms = places.map((place) => random[place]);
  const [{ group }] = terms.toSorted((a, b) => a.group.length - b.group.length);
  const slopes = distinctTerms(terms.flatMap((term) => term.slopes));
  const joined = { group, slopes, intercept: terms.some((term) => term.intercept) };
  const fewer = random.flatMap((term, at) => (at === places[0] ? [joined] : places.includes(at) ? [] : [term]));
  const patch = formulaPatch(model, (all) => withRandom(all, fewer));
  const message = `${listOf(terms.map(printRandom))} let the same thing vary among the same levels, and the data cannot tell their variances apart. Write them as one term, with a single bar.`;
  return refuse('unsuitable-model', message, { fixes: [{ title: `Join them as ${printRandom(joined)}`, patch }] });
}

export function groupNotices(solved: MixedSolved): Notice[] {
  const { design, groups, minimum } = solved;
  const { model } = design;
  if (minimum.converged) return factorsOf(solved).flatMap((rows, at) => noticesOfGroup(solved, groups[at], rows));
  const fixes = groups
    .filter(({ varying }) => varying.length > 1)
    .map((group) => ({
      title: `Let no slope vary by ${group.label}`,
      patch: randomPatch(model, group, (term) => [{ ...term, slopes: [] }]),
    }));
  const message =
    'The variances did not settle, so these estimates are not final, and have no errors. Let fewer things vary, or remove a term that predicts the target without error.';
  return [{ code: 'not-converged', message, sources: [], fixes }];
}

/** `rows` are those of its relative Cholesky factor. */
function noticesOfGroup(solved: MixedSolved, group: PooledGroup, rows: Float64Array[]): Notice[] {
  const { model } = solved.design;
  const { label, size, varying, variables } = group;
  const sources = sourcesOf(variables);
  if (size < leastGroups) {
    const message = `${label} has only ${plural(size, 'level')}, too few to tell how much they vary.`;
    return [{ code: 'few-groups', message, sources, fixes: [coefficientsFix(model, group)] }];
  }
  const covariance = relativeCovariance(group, rows);
  const isRedundant = redundantSlopes(solved, group);
  return varying.flatMap((each, at): Notice[] => {
    const { name, slope } = each;
    const without = (): Fix[] => [stopVaryingFix(model, group, each)];
    if (slope && isConstantWithin(group, at)) {
      const message = `${name} does not vary within any ${label}, so no ${label} has a slope of its own.`;
      return [{ code: 'constant-slope', message, sources, fixes: without() }];
    }
    if (isRedundant[at]) {
      const message = `${name} follows from what else varies by ${label}, so the SDs and correlations of that term are arbitrary. The coefficients hold.`;
      return [{ code: 'constant-slope', message, sources, fixes: without() }];
    }
    if (covariance[at][at] === 0) {
      const message = `${slope ? `The slope of ${name}` : model.formula.target.label} differs among the levels of ${label} no more than chance would make it, so that variance is 0. That is an answer, and the fit holds.`;
      // A slope that varies needs its intercept, so that goes last.
      const fixes = slope || varying.length === 1 ? without() : [];
      const ofSlope = slope?.flatMap((atom) => atom.sources) ?? [];
      return [{ code: 'no-group-variance', message, sources: [...sources, ...ofSlope], fixes }];
    }
    // As fitted, slopes are centred. Far from 0, any intercept goes with its slope.
    const isAligned = (other: Float64Array): boolean =>
      Math.abs(dot(rows[at], other)) > mostCorrelation * norm(rows[at]) * norm(other);
    if (!rows.slice(0, at).some(isAligned)) return [];
    const patch = randomPatch(model, group, (term) => [
      { ...term, slopes: [] },
      ...term.slopes.map((own) => ({ ...term, intercept: false, slopes: [own] })),
    ]);
    // A category in a term of its own has all its levels, which hold the intercept a second time.
    const hasLevels = varying.some(({ piece }) => piece.factors.length > 0);
    const apart = hasLevels ? [] : [{ title: 'Estimate no correlations', patch }];
    const message = `The data cannot tell how the slope of ${name} goes with the rest among the levels of ${label}: their correlation has run to ±1.`;
    return [{ code: 'extreme-correlation', message, sources, fixes: [...apart, ...without()] }];
  });
}

function coefficientsFix(model: FrameChoices, group: PooledGroup): Fix {
  const terms = group.varying.map(({ slope = [] }) => [...slope, ...group.variables.map(({ atom }) => atom)]);
  const plain = expandFormula(randomPatch(model, group, () => []).formula ?? '', model.scope) as Terms;
  const patch = formulaPatch(model, () => ({ ...plain, terms: [...plain.terms, ...distinctTerms(terms)] }));
  return { title: `Give each ${group.label} a coefficient`, patch };
}

function stopVaryingFix(model: FrameChoices, group: PooledGroup, { slope, name, term: place }: Varying): Fix {
  const less = (term: RandomTerm): RandomTerm =>
    slope
      ? { ...term, slopes: term.slopes.filter((each) => termKey(each) !== termKey(slope)) }
      : { ...term, intercept: false };
  const patch = randomPatch(model, group, (term, at) => [at === place ? less(term) : term]);
  return { title: slope ? `Let ${name} not vary by ${group.label}` : `Do not pool ${group.label}`, patch };
}

function isConstantWithin({ codes, size, values }: PooledGroup, at: number): boolean {
  const last = new Float64Array(size);
  values[at].forEach((value, row) => (last[codes[row]] = value));
  return values[at].every((value, row) => value === last[codes[row]]);
}
