import type { Checkpoint } from '../../base/checkpoint';
import type { Notice } from '../../base/notice';
import { formatCount, formatNumber, listOf, plural } from '../../base/wording';
import type { CrossedFactor } from '../../design/columns/crossed';
import type { Design } from '../../design/design';
import { sourcesOf } from '../../design/variable';
import { familyFix } from '../../family/families';
import { gaussian } from '../../family/gaussian';
import { sum } from '../../linalg/vector';
import type { Absorbed } from './absorption';

/** With fewer rows for each level, the bias of a binary model, about one part in as many, is worth a word. */
const fewRows = 50;

export function absorbedNotices(design: Design, absorbed: Absorbed, checkpoint: Checkpoint): Notice[] {
  const { rowSet, unrestricted, model } = design;
  const { factors } = absorbed;
  const rank = absorbed.rank(checkpoint);
  const [first, second] = factors;
  const sourcesIn = (some: CrossedFactor[]): string[] => sourcesOf(some.flatMap(({ variables }) => variables));
  const notices: Notice[] = [];
  if (rank.groupCount > 1) {
    const portion = `${formatCount(rank.mostRows)} of the ${formatCount(rowSet.rowCount)}`;
    const message = `${first.label} and ${second.label} split the rows into ${plural(rank.groupCount, 'group')} between which no ${first.label} moves; the largest has ${portion} rows. The coefficients hold, but levels of different groups cannot be compared.`;
    notices.push({ code: 'unconnected-groups', message, sources: sourcesIn([first, second]), count: rank.groupCount });
  }
  if (!rank.isExact) {
    const message = `With more than two large factors the degrees of freedom are only bounded: the absorbed levels count as ${formatCount(rank.rank)}, and may be fewer. Errors then run slightly large.`;
    notices.push({ code: 'df-bounded', message, sources: sourcesIn(factors) });
  }
  const lone = factors
    .map((factor) => ({ factor, count: factor.counts.filter((rows) => rows === 1).length }))
    .filter(({ count }) => count > 0);
  if (lone.length > 0) {
    const counts = listOf(lone.map(({ factor, count }) => `${plural(count, 'level')} of ${factor.label}`));
    const message = `${counts} ${lone.length > 1 || lone[0].count > 1 ? 'have' : 'has'} one row. Such a row is fitted exactly: it raises R², and says nothing of the coefficients.`;
    const sources = sourcesIn(lone.map(({ factor }) => factor));
    notices.push({ code: 'lone-levels', message, sources, count: sum(lone.map(({ count }) => count)) });
  }
  if (unrestricted.informative) {
    const message = `Where ${unrestricted.informative.atom.label}, that level's effect is infinite and the rows say nothing of the coefficients, so they are left out.`;
    notices.push({ code: 'settled-levels', message, sources: sourcesIn(factors) });
  }
  const average = rowSet.rowCount / first.size;
  if (model.likelihood.family.target.takesTrials && average < fewRows) {
    const message = `Each ${first.label} has only ${formatNumber(average, 2)} rows on average, so the coefficients are biased away from zero: by about one part in as many, and twofold with two rows. Least squares has no such bias.`;
    const fixes = model.classes && [familyFix(gaussian, model.stored)];
    notices.push({ code: 'small-groups', message, sources: sourcesIn([first]), fixes });
  }
  return notices;
}
