import type { Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { formatCount, linesOf, listOf, plural } from '../../base/wording';
import { typeFix } from '../../design/column-fixes';
import { reducedFactors } from '../../design/columns/pieces';
import { choiceName, isSumCoded } from '../../design/columns/references';
import { formulaPatch, isPoolable, poolFix, removalFix } from '../../design/common-fixes';
import { type Design, firstLines } from '../../design/design';
import { exclusionOf } from '../../design/rows/exclusions';
import { findGaps, gapFixes, lacksTime } from '../../design/rows/gaps';
import { lostRows } from '../../design/rows/row-filter';
import { type Factor, isFactor } from '../../design/variable';
import { withoutTerms } from '../../formula/edit';
import { gather, indicesWhere, rowsWith } from '../../linalg/codes';
import { largest } from '../../linalg/vector';
import { type ColumnChange, columnsPatch } from '../../model/patch';
import { columnsByPiece } from '../../rank/structure';
import { isNumeric } from '../../table/column';
import { columnNamed, linesOfRows } from '../../table/table';
import { firstLinesOf } from '../survey';

/** What became of the rows and levels on the way to the design. */
export function designNotices(design: Design): Notice[] {
  const factors = design.roles.predictors.filter(isFactor);
  return [
    droppedRows(design),
    lostLevels(design),
    staleLines(design),
    ...factors.flatMap((factor) => [singleLevel, identifier, mergedSpellings].map((check) => check(design, factor))),
    rareReferences(design, factors),
  ].filter((notice) => notice !== undefined);
}

/** A lag always costs the first rows. More than this share points to holes in the time. */
const lagShare = 0.25;

function droppedRows({ store, model, rowSet, unrestricted }: Design): Notice | undefined {
  const { table } = store;
  const kept = table.rowCount - model.filter.count;
  const count = kept - rowSet.rowCount;
  if (count === 0) return undefined;
  const gaps = findGaps(table, rowSet, unrestricted, model.filter);
  const rowLists = gaps.map(({ rows }) => rows);
  const lines = firstLinesOf(table, rowLists);
  const reasons = gaps.map(({ reason, rows }) => `${reason} in ${formatCount(rows.length)}`);
  const message = `Left out ${formatCount(count)} of ${plural(kept, 'row')}${model.filter.count ? ' kept' : ''}: ${listOf(reasons, 5)} (${linesOf(lines, count)}).`;
  const sources = [...new Set(gaps.flatMap((gap) => gap.sources))];
  const notice: Notice = { code: 'rows-dropped', message, sources, count, lines };
  return gaps.every(({ reason }) => reason.endsWith(lacksTime)) && count <= lagShare * kept
    ? { ...notice, isExpected: true }
    : { ...notice, fixes: gapFixes(model, unrestricted, lostRows(table, rowSet, model.filter)) };
}

/** A line that was left out, and now holds another row. */
function staleLines({ store: { table }, model: { filter } }: Design): Notice | undefined {
  const stale = filter.excluded.filter(({ isStale }) => isStale);
  if (stale.length === 0) return undefined;
  const lineOf = (row: number): number => linesOfRows(table, [row])[0];
  const fates = stale.map(({ stored: { line }, row }) =>
    row === undefined
      ? `the row left out on line ${line} is no longer found, so none is left out for it`
      : `the row left out on line ${line} is now on line ${lineOf(row)}, and stays out`,
  );
  const excluded = filter.excluded.flatMap(({ stored, row, isStale }) =>
    !isStale ? stored : row === undefined ? [] : exclusionOf(table, lineOf(row)),
  );
  const message = `The file has changed: ${listOf(fates, 3)}.`;
  const lines = stale.slice(0, 5).map(({ stored, row }) => (row === undefined ? stored.line : lineOf(row)));
  const fixes = [{ title: 'Update the lines', patch: { excluded } }];
  return { code: 'line-changed', message, sources: [], count: stale.length, lines, fixes };
}

/** Levels that the user's own filter takes away are no loss. */
function lostLevels({ unrestricted, roles, rowSet, store, model }: Design): Notice | undefined {
  const used = [roles.target, ...roles.predictors];
  const losses = [unrestricted.target, ...unrestricted.predictors].flatMap((whole, index) => {
    const restricted = used[index];
    if (!isFactor(whole) || !isFactor(restricted) || whole.levels.length === restricted.levels.length) return [];
    const kept = new Set(restricted.levels);
    const inLostRows = new Set(gather(whole.codes, lostRows(store.table, rowSet, model.filter)));
    const lost = whole.levels.filter((level, code) => !kept.has(level) && inLostRows.has(code));
    return lost.length ? { atom: whole.atom, lost } : [];
  });
  if (losses.length === 0) return undefined;
  const names = losses.flatMap(({ atom, lost }) => lost.map((level) => `${atom.label}[${level}]`));
  const message = `Every row of ${listOf(names, 4)} was left out, so the model knows nothing about ${names.length > 1 ? 'those levels' : 'that level'}.`;
  return { code: 'level-lost', message, sources: losses.flatMap(({ atom }) => atom.sources), count: names.length };
}

function mergedSpellings({ store, model }: Design, { atom }: Factor): Notice | undefined {
  const [name] = atom.sources;
  const column = choiceName(atom) === name ? columnNamed(store.table, name) : undefined;
  const spellings = column && isNumeric(column) ? column.respelled() : [];
  if (spellings.length === 0) return undefined;
  const examples = spellings.map((text) => `${text} with ${text.replace(/[.,]?0+$/, '')}`);
  const message = `${atom.label} merges spellings that are equal as numbers: ${listOf(examples, 3)}. If they are codes, such as versions, keep them apart.`;
  return { code: 'similar-levels', message, sources: [name], fixes: [typeFix(model.stored, name, 'category')] };
}

function singleLevel({ model }: Design, { atom, levels }: Factor): Notice | undefined {
  if (levels.length > 1) return undefined;
  const message = `${atom.label} is ${levels[0]} in every row used, so it explains nothing. Remove it.`;
  const patch = formulaPatch(model, (all) => withoutTerms(all, (term) => term.some(({ key }) => key === atom.key)));
  return { code: 'single-level', message, sources: atom.sources, fixes: [{ title: `Remove ${atom.label}`, patch }] };
}

function identifier(design: Design, { atom, levels, codes, counts }: Factor): Notice | undefined {
  const { table } = design.store;
  const isText = levels.length > 20 && atom.sources.some((name) => columnNamed(table, name).type === 'text');
  if (!isText && (levels.length <= 20 || levels.length <= design.rowSet.rowCount / 2)) return undefined;
  const message = `${atom.label} has ${plural(levels.length, 'level')} in ${plural(design.rowSet.rowCount, 'row')}, like an identifier. A coefficient for each memorises the rows and predicts nothing. Remove it.`;
  const singletons = indicesWhere(codes.length, (row) => counts[codes[row]] === 1, 5);
  const lines = firstLines(design, singletons);
  const fixes = [removalFix(design.model, atom.sources[0])];
  return { code: 'identifier', message, sources: atom.sources, count: levels.length, lines, fixes };
}

function rareReferences(design: Design, factors: Factor[]): Notice | undefined {
  const { model } = design;
  const rare = reducedFactors([...columnsByPiece(design.columns).keys()], factors)
    .filter((factor) => !isSumCoded(factor, model.coding))
    .flatMap((factor) => {
      const level = model.droppedLevels.get(factor) ?? 0;
      const most = largest(factor.counts);
      return factor.counts[level] < 10 && factor.counts[level] <= most / 5
        ? { factor, level, reference: factor.levels[factor.counts.indexOf(most)] }
        : [];
    });
  if (rare.length === 0) return undefined;
  const rows = Uint32Array.from(new Set(rare.flatMap(({ factor, level }) => rowsWith(factor.codes, level)))).sort();
  const examples = rare.map(
    ({ factor, level }) => `${factor.atom.label}[${factor.levels[level]}] has ${plural(factor.counts[level], 'row')}`,
  );
  const message = `${rare.length > 1 ? 'Some reference levels are' : 'A reference level is'} rare: ${listOf(examples, 3)}. Every comparison with it is imprecise, so choose a common level.`;
  const changes = rare.map(({ factor, reference }): ColumnChange => [choiceName(factor.atom), { reference }]);
  const title = rare.length > 1 ? 'Use the commonest levels' : `Use ${rare[0].reference}`;
  const sources = rare.flatMap(({ factor }) => factor.atom.sources);
  const fixes: Fix[] = [{ title, patch: { ...columnsPatch(model.stored, changes), omit: null } }];
  if (rare.length === 1 && isPoolable(design, rare[0].factor)) fixes.push(poolFix(model, sources[0]));
  return { code: 'rare-level', message, sources, count: rare.length, lines: firstLines(design, rows), fixes };
}
