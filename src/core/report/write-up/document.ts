import { byImportance, type Notice } from '../../base/notice';
import type { Fix } from '../../base/refusal';
import { listOf, plural } from '../../base/wording';
import { describeFilter, fitTitle, headline } from '../headline';
import type { Report } from '../report';

/** A write-up is a list of these. It is made once from a report, and printed for a terminal, as Markdown or as HTML. */
export type WriteUp = Part[];

export type Part =
  | { heading: string }
  | { lines: string[] }
  | { code: string }
  /** The first row has the headings. So many columns hold text, and the others numbers. */
  | { rows: string[][]; textColumns?: number }
  | { items: { text: string; details: string[] }[] }
  | { svg: string; title: string };

export interface WriteUpOptions {
  fileName: string;
  /** Otherwise long lists are cut to what matters most. */
  isWhole?: boolean;
  /** How the reader can apply a fix, where that takes more than its title. */
  spellFixes?: (fixes: Fix[]) => string[];
}

/** The first so many, and a line that counts the others. */
export function shortened<Item>(all: Item[], most: number, noun: string, options: WriteUpOptions): [Item[], WriteUp] {
  if (options.isWhole || all.length <= most + 1) return [all, []];
  return [all.slice(0, most), [{ lines: [`${plural(all.length - most, `more ${noun}`)}: --all prints everything.`] }]];
}

export function shortTable(table: string[][], most: number, noun: string, options: WriteUpOptions): WriteUp {
  const [rows, more] = shortened(table.slice(1), most, noun, options);
  return [{ rows: [table[0], ...rows] }, ...more];
}

/** What a model is, and on which rows. */
export function opening(report: Report, { fileName }: WriteUpOptions): WriteUp {
  const filter = describeFilter(report.model);
  const lines = [filter ? `Rows: ${filter}` : [], `${fileName}: ${headline(report)}`].flat();
  return [{ heading: fitTitle(report) }, { code: report.model.formula ?? '' }, { lines }];
}

const mostCaveats = 8;

/** Notices of one kind after the first are counted. */
export function briefNotices(notices: Notice[], isWhole = false): { shown: Notice[]; rest?: string } {
  const ordered = byImportance(notices);
  const shown = ordered.filter(({ code }, at) => code !== ordered[at - 1]?.code).slice(0, mostCaveats);
  if (isWhole || notices.length <= 4 || shown.length === notices.length) return { shown: notices };
  const codes = [...new Set(ordered.filter((notice) => !shown.includes(notice)).map(({ code }) => code))];
  const rest = `${plural(notices.length - shown.length, 'more notice')} (${listOf(codes)}): --all prints everything.`;
  return { shown, rest };
}

export function caveats(notices: Notice[], { isWhole }: WriteUpOptions): WriteUp {
  const { shown, rest } = briefNotices(notices, isWhole);
  const items = [...shown.map(({ message }) => message), rest ?? []].flat().map((text) => ({ text, details: [] }));
  return items.length ? [{ heading: 'Caveats' }, { items }] : [];
}
