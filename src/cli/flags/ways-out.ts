import type { WaysOut } from '../../core/base/refusal';
import { listOf } from '../../core/base/wording';
import type { Model } from '../../core/model/model';
import { applyPatch, type Patch } from '../../core/model/patch';
import { columnFlags, columnKeys } from './column-flags';
import { everyModelFlag, valueAt } from './model-flags';

const mostWords = 8;

/** The ways out of a notice or a refusal as lines for a terminal: each fix that flags can express, with those flags. */
export function waysOutText({ fixes = [], settings = [] }: WaysOut, model: Model): string[] {
  const spelled = fixes.map(({ patch }) => flagsFor(patch, model)?.join(' '));
  // Flags that two fixes share mean the first.
  const lines = fixes.flatMap(({ title }, at) =>
    spelled[at] && spelled.indexOf(spelled[at]) === at ? `  ${title}: ${spelled[at]}` : [],
  );
  return settings.length ? [...lines, `  See ${listOf(settings.map((setting) => `--${setting}`))}.`] : lines;
}

/** What to add to a command, or to leave out of it, to apply a patch. Undefined if no flags can. */
function flagsFor(patch: Patch, before: Model): string[] | undefined {
  const after = applyPatch(before, patch);
  const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);
  const words = patch.formula ? [shellWord(patch.formula)] : [];
  if (patch.read?.groups) words.push('--collapse');
  const dropped = new Set<string>();
  for (const { usage, key, isList, spell = String } of everyModelFlag) {
    const [was, value] = [before, after]
      .map((model) => valueAt(model, key))
      .map((each) => (Array.isArray(each) ? each.map((item) => spell(item as never)) : each));
    const [flag, argument] = usage.split(' ');
    if (!differs(was, value)) continue;
    const kept = isList ? ((value ?? []) as unknown[]) : [value];
    if (isList ? ((was ?? []) as unknown[]).some((item) => !kept.includes(item)) : value === undefined)
      dropped.add(flag);
    else if (argument)
      words.push(
        ...kept.filter((item) => ![was].flat().includes(item)).map((item) => `${flag} ${shellWord(String(item))}`),
      );
    else if (value === !flag.startsWith('--no-')) words.push(flag);
  }
  for (const name of new Set([before, after].flatMap(({ columns = [] }) => columns.map((choice) => choice.name)))) {
    const [was, now] = [before, after].map(({ columns }) => columns?.find((choice) => choice.name === name));
    if (differs(was?.merge, now?.merge) || differs(was?.order, now?.order)) return undefined;
    for (const key of columnKeys) {
      if (!differs(was?.[key], now?.[key])) continue;
      if (now?.[key] === undefined) dropped.add(`${columnFlags[key].flag} for ${name}`);
      else words.push(`${columnFlags[key].flag} ${shellWord(`${name}=${String(now[key])}`)}`);
    }
  }
  if (words.length > mostWords) words.splice(mostWords, Infinity, 'and so on');
  return dropped.size ? [...words, `without ${listOf([...dropped])}`] : words;
}

/** Quoted so that a shell takes it as one word and acts on none of it. */
function shellWord(text: string): string {
  if (/^[\w.,:/@+-]+$/.test(text)) return text;
  return /["$`\\!]/.test(text) ? `'${text.replaceAll("'", `'\\''`)}'` : `"${text}"`;
}
