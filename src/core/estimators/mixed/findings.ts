import type { Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { formatRatio, listOf, plural } from '../../base/wording';
import { formulaPatch, leastGroups } from '../../design/common-fixes';
import type { FrameChoices } from '../../design/frame-choices';
import { categoryAtom } from '../../design/transforms/categories';
import { sourcesOf } from '../../design/variable';
import { withRandom } from '../../formula/edit';
import { expandFormula, type RandomTerm, termKey, type Terms } from '../../formula/terms';
import { dot, mean, norm, range, sum } from '../../linalg/vector';
import type { Patch } from '../../model/patch';
import { formatShare } from '../../report/headline';
import type { Report } from '../../report/report';
import { factorsAt, type PooledGroup, relativeCovariance, type Varying } from './groups';
import type { MixedSolved } from './solved';

// What the variances say, in the user's column names.

/** Of the error of one level's own mean, a smaller SD is none. */
const leastSd = 3e-3;
const mostCorrelation = 0.999;

/** Each group's relative Cholesky factor, with zeros in the rows of what does not vary. */
export function cleanFactors(groups: PooledGroup[], { at, result }: MixedSolved['minimum']): Float64Array[][] {
  const { weights } = result.products;
  return factorsAt(groups, at).map((factor, group) => {
    const { size, varying, codes } = groups[group];
    const least = leastSd * Math.sqrt(size / (weights ? sum(weights) : codes.length));
    return varying
      .map((_, row) => factor.subarray(row * varying.length, (row + 1) * varying.length))
      .map((row) => row.map((entry) => (norm(row) < least ? 0 : entry)));
  });
}

function covariancesOf({ groups, minimum }: MixedSolved): number[][][] {
  return cleanFactors(groups, minimum).map((rows, at) =>
    relativeCovariance(groups[at], rows).map((row) => row.map((entry) => entry * minimum.result.dispersion)),
  );
}

export function variancesOfGroups(solved: MixedSolved): NonNullable<Report['variances']> {
  const ofGroups = covariancesOf(solved).flatMap((matrix, group) => {
    const { label, varying } = solved.groups[group];
    return varying.map(({ name, term }, at) => {
      const partners = range(at).filter((other) => varying[other].term === term);
      const correlations = partners.map(
        (other) => matrix[at][other] / Math.sqrt(matrix[at][at] * matrix[other][other]) || 0,
      );
      return { name: `${label}: ${name}`, sd: Math.sqrt(matrix[at][at]), ...(partners.length > 0 && { correlations }) };
    });
  });
  return solved.unrestricted
    ? [...ofGroups, { name: 'Residual', sd: Math.sqrt(solved.minimum.result.dispersion) }]
    : ofGroups;
}

/** Each group's variance is averaged over the rows (Johnson 2014), and the residual one is that of a row of average weight. */
export function spreadInWords({ groups, minimum, unrestricted, response }: MixedSolved): string {
  const variances = cleanFactors(groups, minimum).map((rows, at) => {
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

export function joinTermsFix(model: FrameChoices, group: PooledGroup): Fix {
  const { varying, label } = group;
  const slopes = [...new Map(varying.flatMap(({ slope }) => (slope ? [[termKey(slope), slope]] : []))).values()];
  const intercept = varying.some(({ slope }) => !slope);
  const patch = randomPatch(model, group, (term, at) =>
    at === varying[0].term ? [{ ...term, intercept, slopes }] : [],
  );
  return { title: `Join the terms of ${label}`, patch };
}

export function groupNotices(solved: MixedSolved): Notice[] {
  const {
    design: { model },
    groups,
    minimum,
  } = solved;
  const variances = variancesOfGroups(solved);
  if (!minimum.converged) {
    const fixes = groups
      .filter(({ varying }) => varying.length > 1)
      .map((group) => ({
        title: `Let no slope vary by ${group.label}`,
        patch: randomPatch(model, group, (term) => [{ ...term, slopes: [] }]),
      }));
    return [
      {
        code: 'not-converged',
        message:
          'The variances did not settle, so these estimates are not final, and have no errors. Let fewer things vary, or remove a term that predicts the target without error.',
        sources: [],
        fixes,
      },
    ];
  }
  const factors = cleanFactors(groups, minimum);
  return groups.flatMap((group, place): Notice[] => {
    const rows = factors[place];
    const { label, size, varying, variables } = group;
    const sources = sourcesOf(variables);
    const without = ({ slope, name, term: place }: Varying): Fix[] => [
      {
        title: slope ? `Let ${name} not vary by ${label}` : `Do not pool ${label}`,
        patch: randomPatch(model, group, (term, at) =>
          at !== place
            ? [term]
            : [
                slope
                  ? { ...term, slopes: term.slopes.filter((each) => termKey(each) !== termKey(slope)) }
                  : { ...term, intercept: false },
              ],
        ),
      },
    ];
    if (size < leastGroups) {
      const fixed = variables.map(({ atom }) => atom);
      const terms = varying.map(({ slope = [] }) => [...slope, ...fixed]);
      const plain = expandFormula(randomPatch(model, group, () => []).formula ?? '', model.scope) as Terms;
      const fixes = [
        {
          title: `Give each ${label} a coefficient`,
          patch: formulaPatch(model, () => ({
            ...plain,
            terms: [...plain.terms, ...new Map(terms.map((term) => [termKey(term), term])).values()],
          })),
        },
      ];
      return [
        {
          code: 'few-groups',
          message: `${label} has only ${plural(size, 'level')}, too few to tell how much they vary.`,
          sources,
          fixes,
        },
      ];
    }
    return varying.flatMap((each, at): Notice[] => {
      const { sd } = variances.find(({ name }) => name === `${label}: ${each.name}`) ?? { sd: NaN };
      if (each.slope && isConstantWithin(group, at))
        return [
          {
            code: 'constant-slope',
            message: `${each.name} does not vary within any ${label}, so no ${label} has a slope of its own.`,
            sources,
            fixes: without(each),
          },
        ];
      const what = each.slope
        ? `The slope of ${each.name} differs among`
        : `${model.formula.target.label} differs among`;
      if (sd === 0)
        return [
          {
            code: 'no-group-variance',
            message: `${what} the levels of ${label} no more than chance would make it, so that variance is 0. That is an answer, and the fit holds.`,
            sources: [...sources, ...(each.slope?.flatMap((atom) => atom.sources) ?? [])],
            // A slope that varies needs its intercept, so that goes last.
            fixes: each.slope || varying.length === 1 ? without(each) : [],
          },
        ];
      // As fitted, slopes are centred. Far from 0, any intercept goes with its slope.
      const isAligned = (other: Float64Array): boolean =>
        Math.abs(dot(rows[at], other)) > mostCorrelation * norm(rows[at]) * norm(other);
      if (!rows.slice(0, at).some(isAligned)) return [];
      const apart = randomPatch(model, group, (term) => [
        { ...term, slopes: [] },
        ...term.slopes.map((slope) => ({ ...term, intercept: false, slopes: [slope] })),
      ]);
      const message = `The data cannot tell how the slope of ${each.name} goes with the rest among the levels of ${label}: their correlation has run to ±1.`;
      return [
        {
          code: 'extreme-correlation',
          message,
          sources,
          // A category in a term of its own has all its levels, which hold the intercept a second time.
          fixes: [
            ...(varying.some(({ isLevel }) => isLevel) ? [] : [{ title: 'Estimate no correlations', patch: apart }]),
            ...without(each),
          ],
        },
      ];
    });
  });
}

function isConstantWithin({ codes, size, values }: PooledGroup, at: number): boolean {
  const seen = new Float64Array(size).fill(NaN);
  return values[at].every((value, row) =>
    Number.isNaN(seen[codes[row]]) ? !Number.isNaN((seen[codes[row]] = value)) : seen[codes[row]] === value,
  );
}
