import { plural } from '../../base/wording';
import { ownTerm } from '../../design/common-fixes';
import { meansOf, type Scored } from '../../inference/scored';
import { sumByCode } from '../../linalg/codes';
import { criticalValue } from '../../linalg/distributions';
import { addScaled, noEntries, product, range, unit } from '../../linalg/vector';
import type { Figure, Series } from '../../report/plots';
import type { MixedSolved } from './criteria';

// What each pooled level gets for itself.

const mostDrawn = 40;

/** Each level's own intercept, beside what its rows alone would give. */
export function levelFigures({ groups, minimum: { result }, response }: MixedSolved, scored: Scored): Figure[] {
  const { starts } = result.products;
  const [{ observed, predictor }] = scored.outcomes;
  const curvature = predictor.map((own) => scored.link.slope(own));
  const scores = addScaled(observed.slice(), meansOf(scored)[0], -1);
  return groups.flatMap(({ label, codes, size, varying, variables }, group): Figure[] => {
    if (varying[0].slope) return [];
    const [totals, information] = [scores, curvature].map((own) =>
      sumByCode(product(own, scored.weights), { codes, size }),
    );
    const effectOf = (level: number): number => result.effects()[starts[group] + level * varying.length];
    const ranked = range(size).sort((a, b) => effectOf(a) - effectOf(b));
    const shown = range(Math.min(size, mostDrawn)).map(
      (at, _, { length }) => ranked[Math.round((at * (size - 1)) / (length - 1))],
    );
    const points = shown.map((level, x) => {
      const own = group === 0 ? varying.map((_, at) => Number(at === 0)) : groups[0].varying.map(() => 0);
      const ofOthers = group ? unit(starts[group] - starts[1] + level * varying.length) : noEntries;
      const variance = result.system.varianceOf(group ? 0 : level, own, ofOthers);
      const reach = criticalValue(Infinity) * Math.sqrt(result.dispersion * variance);
      const row = codes.indexOf(level);
      const name = variables.map((variable) => variable.levels[variable.codes[row]]).join(':');
      return { x: x + 1, y: effectOf(level), low: effectOf(level) - reach, high: effectOf(level) + reach, label: name };
    });
    const aloneOf = (level: number): number => effectOf(level) + totals[level] / information[level];
    const raw = points.map(({ x, label: name }, at) => ({ x, y: aloneOf(shown[at]), label: name }));
    const series: Series[] = [
      { name: 'its own rows alone', colour: 1, mark: 'dots', points: raw },
      { name: 'pooled, with its 95% interval', colour: 0, mark: 'dots', points },
    ];
    const note =
      size > mostDrawn ? `${mostDrawn} of ${plural(size, 'level')}, from the lowest to the highest.` : undefined;
    const x = { label: `${label}, in order` };
    const y = { label: response.likelihood.ratio ? `log ${response.likelihood.ratio}` : 'difference' };
    return [{ title: `Each ${label} against the average`, note, x, y, rules: { y: 0 }, series }];
  });
}

/** Of the groups that are one column, and have only an intercept. */
export function levelEffects({ design, groups, minimum: { result } }: MixedSolved): [string, number][] {
  return groups.flatMap(({ variables, varying, levelOf }, group) => {
    if (variables.length > 1 || varying.length > 1 || varying[0].slope) return [];
    const [{ atom, levels }] = variables;
    const { label } = ownTerm(design.store, atom.sources[0]);
    return levels.map((level, code): [string, number] => [
      `${label}[${level}]`,
      result.effects()[result.products.starts[group] + (levelOf([code]) ?? NaN)],
    ]);
  });
}
