import { once } from '../base/memoize';
import type { Notice } from '../base/notice';
import type { Fix } from '../base/refusal';
import { formatCount, linesOf, listOf, plural } from '../base/wording';
import type { Design } from '../design/design';
import { sourcesOf } from '../design/variable';
import { replaceColumns } from '../formula/edit';
import type { Group, Model } from '../model/model';
import { groupName, withFreeName } from '../table/one-hot/groups';
import { firstLinesOf, type Survey } from './survey';

/** Reads groups of indicators as one category each. In a model's formula, that category takes the place of its members. */
export function collapseFix(title: string, groups: Group[], model: Model, design?: Design): Fix {
  const others = model.read?.groups?.filter(({ name }) => groups.every((group) => group.name !== name)) ?? [];
  const read = { groups: [...others, ...groups] };
  if (!design) return { title, patch: { read } };
  const replacements = new Map(groups.flatMap(({ name, columns }) => columns.map((member) => [member, [name]])));
  const formula = replaceColumns(design.model.formulaText, design.model.scope, replacements);
  return { title, patch: { read, omit: null, formula } };
}

/** Gives the fixes for a set of columns that is one category: that group, then all the complete ones. */
export function groupFixes({ table, groups }: Survey, model: Model, design?: Design): (sources: string[]) => Fix[] {
  const forAll = once(() => {
    const used = design && new Set(sourcesOf(design.roles.predictors));
    const all = groups().filter(({ other, columns }) => !other && columns.every((name) => used?.has(name) ?? true));
    return all.length > 1
      ? [collapseFix(`Read all ${formatCount(all.length)} groups as categories`, all, model, design)]
      : [];
  });
  return (sources) => {
    const known = [...table.groups, ...groups()].find(({ columns }) => sources.every((name) => columns.includes(name)));
    const taken = [...table.names, ...groups().map(({ name }) => name)];
    const group = known ?? withFreeName({ name: groupName(sources), columns: sources }, taken);
    return [collapseFix('Read as one category', [group], model, design), ...forAll()];
  };
}

/** Rows with no indicator set, in groups that are used whole. Until the user says what they are, they act as the reference level. */
export function noneSetNotice(survey: Survey, used: string[], model: Model, design?: Design): Notice[] {
  const { table, gappyGroups } = survey;
  const found = gappyGroups().filter(
    ({ group }) => !table.groups.includes(group) && group.columns.every((name) => used.includes(name)),
  );
  if (found.length === 0) return [];
  const groups = found.map(({ group }) => group);
  const rows = [...new Set(found.flatMap((each) => [...each.rows]))].sort((a, b) => a - b);
  const lines = firstLinesOf(table, [rows]);
  const names = groups.map(({ name }) => name);
  const message = `No indicator of ${listOf(names, 3)} is set in ${plural(rows.length, 'row')} (${linesOf(lines, rows.length)}). That is how get_dummies writes a gap, and here those rows are the reference that every level is measured against.`;
  const withGaps = survey.categories().filter(({ name }) => names.includes(name));
  const fixes = [
    collapseFix('Read as one category, with gaps', withGaps, model, design),
    collapseFix('They are a level of their own', groups, model, design),
  ];
  const sources = groups.flatMap(({ columns }) => columns);
  return [{ code: 'none-set', message, sources, count: rows.length, lines, fixes }];
}
