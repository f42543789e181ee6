import { memoize, once } from '../../base/memoize';
import { range } from '../../linalg/vector';

export const englishMonths =
  'january february march april may june july august september october november december'.split(' ');

/** Each language's words for the months, long and short, alone and within a date. Asking Intl for all takes a fifth of a second. */
const languages = once((): Map<string, number>[] => {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const codes = Intl.DateTimeFormat.supportedLocalesOf(
    letters.flatMap((first) => letters.map((second) => first + second)),
  );
  const styles = (['long', 'short'] as const).flatMap((month) => [{ month }, { month, day: 'numeric' as const }]);
  return ['de-AT', ...codes].map((code) => {
    const formats = styles.map(
      (style) => new Intl.DateTimeFormat(code, { ...style, calendar: 'gregory', timeZone: 'UTC' }),
    );
    const wordOf = (format: Intl.DateTimeFormat, month: number): string =>
      format.formatToParts(Date.UTC(2021, month, 15)).find(({ type }) => type === 'month')?.value ?? '';
    return new Map(
      formats.flatMap((format) =>
        range(12).map((month) => [wordOf(format, month).toLowerCase().replace(/\.$/, ''), month]),
      ),
    );
  });
});

function inEnglish(word: string): number {
  return englishMonths.findIndex((month) => month.startsWith(word));
}

/**
 * Gives the month of a word, from 0, or −1. Languages disagree on a few, such as listopad, so that one is believed
 * which knows most of the `words` of the column. If several know as many, the word is not read.
 */
export function monthReader(words: string[] = []): (word: string) => number {
  const known = (language: Map<string, number>): number =>
    words.filter((word) => language.has(word.toLowerCase())).length;
  const lookUp = (word: string): number => {
    const speakers = languages().filter((language) => language.has(word));
    const most = Math.max(...speakers.map(known));
    const [month = -1, other] = new Set(speakers.filter((each) => known(each) === most).map((each) => each.get(word)));
    return other === undefined || words.length === 0 ? month : -1;
  };
  const months = new Map<string, number>();
  return (written) => {
    const word = written.toLowerCase();
    return inEnglish(word) >= 0 ? inEnglish(word) : memoize(months, word, () => lookUp(word));
  };
}
