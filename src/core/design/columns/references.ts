import { findName, suggestName } from '../../base/names';
import { isRefusal, type Refusal, refuse } from '../../base/refusal';
import { type Atom, parseAtom, spanOf } from '../../formula/atom';
import type { Scope } from '../../formula/scope';
import type { Coding } from '../../model/model';
import { columnPatch } from '../../model/patch';
import type { FrameChoices } from '../frame-choices';
import { type Factor, isFlag } from '../variable';

/** The name under which the model keeps a factor's reference level: its column's, unless the formula makes its levels. */
export function choiceName({ sources, label, key, expression }: Atom): string {
  const isPlain =
    expression.kind === 'call'
      ? expression.name === 'C' && expression.options.length === 0
      : expression.kind === 'column';
  return !isPlain ? key : sources.length === 1 ? sources[0] : label;
}

/** What the formula says of a factor holds before the model's coding. */
export function isSumCoded(factor: Factor, coding: Coding): boolean {
  return !isFlag(factor) && (factor.contrast?.coding ?? coding) === 'sum';
}

/** Whether a name in the model's `columns` means this atom: it is its only column, or the atom in any spelling. */
export function namesAtom(name: string, atom: Atom, scope: Scope): boolean {
  const column = findName(scope.names, name);
  if (column >= 0) return scope.names[column] === choiceName(atom);
  const parsed = parseAtom(name, scope);
  return isRefusal(parsed) ? name.replaceAll(' ', '') === atom.label.replaceAll(' ', '') : parsed.key === atom.key;
}

export function chooseDroppedLevels(
  { stored, scope }: FrameChoices,
  coding: Coding,
  factors: Factor[],
): Map<Factor, number> | Refusal {
  const dropped = new Map<Factor, number>();
  const choices = stored.columns?.filter(({ reference }) => reference !== undefined) ?? [];
  for (const factor of factors) {
    const { atom, levels } = factor;
    const { name, reference = factor.contrast?.reference } =
      choices.findLast((choice) => namesAtom(choice.name, atom, scope)) ?? {};
    if (reference === undefined) {
      dropped.set(factor, isSumCoded(factor, coding) ? levels.length - 1 : 0);
      continue;
    }
    const level = findLevel(levels, reference);
    if (level < 0) {
      const message = `${atom.label} has no level ${reference} in the rows used. ${suggestName(levels, reference)}`;
      if (name === undefined) return refuse('unknown-level', message, { span: spanOf(atom) });
      const patch = columnPatch(stored, name, { reference: undefined });
      return refuse('unknown-level', message, { fixes: [{ title: 'Use the default reference level', patch }] });
    }
    dropped.set(factor, level);
  }
  return dropped;
}

/** As `findName`, and a number finds its level however it is written. */
export function findLevel(levels: string[], written: string): number {
  const level = findName(levels, written.trim());
  return level < 0 && written.trim() ? levels.indexOf(String(Number(written))) : level;
}
