import type { Notice } from '../../base/notice';
import { linesOf, listOf, plural } from '../../base/wording';
import { sourcesOfColumns } from '../../design/columns/columns';
import { autoSolverFix, defaultLinkFix, removalFix, ridgeFix } from '../../design/common-fixes';
import { firstLines } from '../../design/design';
import { partLabel, relationParts } from '../../rank/relation';
import type { Regression, Separation, Solved } from './regression';

export function separationNotice({ design, response }: Regression, { rows, culprits, isComplete }: Separation): Notice {
  const { columns, roles } = design;
  const sources = sourcesOfColumns(columns, culprits);
  const { parts } = relationParts(columns, { indices: culprits, values: culprits.map(() => 1) });
  const names = isComplete || response.layers || parts.length === 0 ? sources : parts.map(partLabel);
  const lines = firstLines(design, rows);
  const where = isComplete
    ? 'every row (complete separation)'
    : `${plural(rows.length, 'row')} (quasi-complete separation; ${linesOf(lines, rows.length)})`;
  const [verb, rest] = response.layers && !isComplete ? ['rule', ' out a class of'] : ['predict', ''];
  const message = `${listOf(names)} ${verb}${names.length === 1 ? 's' : ''}${rest} ${roles.target.atom.label} without error in ${where}. Those estimates grow without end, so their errors and p-values are withheld. Remove the column, merge the levels, or penalise them.`;
  const fixes = [ridgeFix, ...sources.slice(0, 2).map((name) => removalFix(design.model, name))];
  return { code: 'separation', message, sources, count: rows.length, lines, fixes };
}

export function unfinishedNotice({ design, response: { likelihood, y }, solution }: Solved): Notice | undefined {
  const { converged, descent, onEdge } = solution;
  if (converged) return undefined;
  const notice = { code: 'not-converged' as const, sources: [] };
  if (onEdge) {
    const lines = firstLines(design, onEdge);
    const message = `Under the ${likelihood.link.name} link the fit presses the mean against ${y[onEdge[0]]} on ${linesOf(lines, onEdge.length)}, and can go no further. These estimates are not final, and have no errors. Use another link.`;
    return { ...notice, message, count: onEdge.length, lines, fixes: [defaultLinkFix(likelihood)] };
  }
  if (descent) {
    const message = `Gradient descent stopped after ${plural(descent.iterations, 'step')}, short of the minimum, so these estimates are not final. Use the auto solver.`;
    return { ...notice, message, fixes: [autoSolverFix] };
  }
  return {
    ...notice,
    message:
      'The solver stopped short of the minimum, so these estimates are not final. Standardise, simplify the model or raise α.',
  };
}
