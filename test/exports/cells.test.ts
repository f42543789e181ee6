import { gzipSync } from 'node:zlib';
import { checkExports, type Case } from './check';
import { checkQueries } from './check-queries';
import { pick, quote, rows, write, type Row } from './files';

/** `isTable` says that a database would load the file's cells as they are. */
type Reading = Case & { isTable?: boolean; mayLack?: boolean };

const header = ['y', 'x', 'a'];
const plain = write(header, ({ y, x, a }) => [y, x, a]);
const comma = (value: number): string => String(value).replace('.', ',');
const grouped = (value: number, locale = 'en-US'): string => value.toLocaleString(locale);

function reading(title: string, file: Case['file'], choices: Case['model'] = {}): Case {
  return { title, file, model: { formula: 'y ~ x + a', ...choices } };
}

/** A file whose column x is written in some way. */
function numbers(title: string, spell: (row: Row, index: number) => string | number, choices?: Case['model']): Reading {
  const file = write(header, (row, index) => [row.y, quote(String(spell(row, index))), row.a]);
  return { ...reading(title, file, choices), isTable: true };
}

/** A file whose column a cycles through these cells. */
function levels(title: string, cells: string[], choices?: Case['model']): Reading {
  const file = write(header, ({ y, x }, index) => [y, x, pick(cells, index)]);
  return { ...reading(title, file, choices), isTable: !cells.some((cell) => /["\u200b]/.test(cell)) };
}

function dates(title: string, spell: (day: number, month: number, index: number) => string): Reading {
  return {
    ...numbers(`dates: ${title}`, ({ rooms, firm }, index) => spell(1 + 2 * firm, rooms, index)),
    mayLack: title !== 'ISO',
  };
}

/** Numbers in a form that portable SQL cannot read. */
function beyondSql(reason: RegExp, own: Reading): Reading {
  return { ...own, refusals: { sql: reason } };
}

function withLines(changes: Record<number, string>, file = plain): string {
  return file
    .split('\n')
    .map((line, at) => changes[at] ?? line)
    .join('\n');
}

const two = (value: number): string => String(value).padStart(2, '0');
const months = 'Jan February Mar April May June Jul Aug Sept Oct Nov'.split(' ');
const accented = write(header, ({ y, x }, index) => [y, x, pick(['Zürich', 'Besançon', 'Bern'], index)]);
const headless = write([], ({ y, x, a }) => [y, x, a]);
const hostile = [
  'say "hi"',
  "it's",
  'back\\slash\\',
  'two\nlines',
  '{x}',
  '%s',
  '"); stop("run',
  '#',
  '\u202eab',
  '😀',
];
const names = ['the "y"', 'x\\n\nstop("run")', "a's {b} %d é"];

const total = (name) => rows.reduce((all, row) => all + row[name], 0).toFixed(3);

const cases: Reading[] = [
  reading('gzip', gzipSync(plain)),
  reading('a total as the first row', plain.replace('\n', `\n${total('y')},${total('x')},Total\n`)),
  reading(
    'rows without their last cells',
    write([...header, 'note'], ({ y, x, a }, index) => (index % 3 ? [y, x, a] : [y, x, a, 'seen'])),
  ),
  reading(
    'an extra last cell',
    write(header, ({ y, x, a }) => [y, x, a, 7]),
    { read: { rowNames: false } },
  ),
  reading(
    'aligned columns',
    write(['     y', '     x', ' a'], ({ y, x, a }) => [String(y).padStart(6), String(x).padStart(6), ` ${a}`], '  '),
  ),
  reading(
    "R's write.table",
    write(header.map(quote), ({ y, x, a }, index) => [quote(`${index + 1}`), y, x, quote(`${a} ${a}`)], ' '),
  ),
  reading("NumPy's header", `# ${plain}`),
  reading(
    "Qualtrics' header",
    plain.replace(
      '\n',
      `\nHow much?,How far?,Where?\n${header.map((name) => quote(`{"ImportId":"${name}"}`)).join()}\n`,
    ),
  ),
  beyondSql(
    /minus at the end/,
    numbers('a minus at the end', ({ x }) => (x < 0 ? `${-x}-` : x)),
  ),
  beyondSql(
    /dash for zero/,
    numbers('the accounting dash', ({ size }, index) => (index % 9 ? `$ ${size}` : '$ -')),
  ),
  numbers("Stata's, MySQL's and Eurostat's gaps", ({ x }, index) => ['.a', '\\N', '..', ': c'][index] ?? x),
  numbers("Eurostat's flags", ({ x }, index) => (index % 7 ? x : `${x} ep`)),
  numbers('a unit', ({ z }) => `${z} kg`),
  { ...numbers('a dash for no cents', ({ size }, index) => (index % 3 ? `${size}.50` : `${size}.–`)), isTable: false },
  { ...numbers('durations', ({ rooms, firm }) => `${rooms}:${two(firm)}:30`), isTable: false },
  {
    ...numbers('negative durations', ({ rooms, firm }) => `-${rooms % 2 ? '1 days +' : ''}${rooms}:${two(firm)}:30`),
    isTable: false,
  },
  numbers('percentages beside shares', ({ rooms }, index) => (index % 2 ? `${rooms}%` : rooms / 100), {
    columns: [{ name: 'x', percent: 'share' }],
  }),
  reading('a second table', `${plain}\nregion,total\nNorth,3\n`),
  { ...dates('without separators', (day, month) => `2021${two(month)}${two(day)}`), isTable: false },
  {
    ...numbers(
      'the weekday on a clock far from UTC',
      ({ rooms, firm }) => `2021-0${rooms}-${10 + firm}T20:00:00-05:00`,
      { formula: 'y ~ weekday(x)' },
    ),
    isTable: false,
  },
  numbers('a code for missing', ({ x }, index) => (index % 9 ? x : -999), { read: { alsoNa: ['-999'] } }),
  reading(
    'semicolons and decimal commas',
    write(header, ({ y, x, a }) => [comma(y), comma(x), a], ';', '\r\n'),
  ),
  reading(
    'tabs and empty cells',
    write(header, ({ y, x, a }, index) => [y, index % 9 ? x : '', a], '\t'),
  ),
  reading(
    'bars and bare returns',
    write(header, ({ y, x, a }) => [y, x, a], '|', '\r'),
  ),
  reading(
    'spaces',
    write(header, ({ y, x, a }) => [y, x, a], ' '),
    { read: { delimiter: ' ' } },
  ),
  reading(
    'a delimiter outside ASCII',
    write(header, ({ y, x, a }) => [y, x, a], '¦'),
    { read: { delimiter: '¦' } },
  ),
  reading(
    'padded cells',
    write(header, ({ y, x, a }) => [` ${y} `, `${x}\u00a0`, ` "${a}, ${a}" `]),
  ),
  reading('title lines', `Survey "2020\n\n${plain}`, { read: { skip: 2 } }),
  reading('a stated separator', `sep=,\n${plain}`),
  reading('blank lines', withLines({ 1: ',', 5: '', 9: ',,', 12: '  ', 14: ',,,,,' })),
  reading('no final line end', plain.trimEnd()),
  reading('no header, and a byte-order mark', `\ufeff${headless}`, { formula: 'V1 ~ V2 + V3' }),
  reading(
    'row names',
    write(header, ({ y, x, a }, index) => [`r${index}`, y, x, a]),
  ),
  reading(
    'repeated names',
    write(['y', 'x', 'x'], ({ y, x, z }) => [y, x, z]),
    { formula: 'y ~ x_1' },
  ),
  reading('ragged rows', withLines({ 3: '1,2', 7: '1,2,p,4', 8: '5,1,q,', 20: 'Total' })),
  reading(
    'trailing separators',
    write(header, ({ y, x, a }) => [y, x, a, '']),
  ),
  reading(
    'trailing separators and ragged rows',
    withLines({ 4: '1,2,', 6: '3,1,p', 9: '1,2,p,4' }, plain.replaceAll('\n', ',\n')),
  ),
  reading('UTF-16', Buffer.from(`\ufeff${accented}`, 'utf16le')),
  reading('UTF-16 without a header', Buffer.from(`\ufeff${headless}`, 'utf16le').swap16(), { formula: 'V1 ~ V2 + V3' }),
  reading('Windows-1252', Buffer.from(accented, 'latin1'), { read: { encoding: 'latin1' } }),
  reading('undecodable bytes in a column that is not used', Buffer.from(accented, 'latin1'), { formula: 'y ~ x' }),
  reading('decomposed accents', accented.slice(0, 900) + accented.slice(900).normalize('NFD')),

  numbers('currency', ({ size, x }, index) =>
    pick([`$${grouped(size + x)}`, `($${grouped(size)})`, `-$${size}`], index),
  ),
  beyondSql(
    /points between thousands/,
    numbers('euros', ({ size, x }) => `${grouped(size + x, 'de-DE')} €`),
  ),
  numbers('spaces and apostrophes', ({ size }, index) => grouped(10 * size, pick(['fr-FR', 'de-CH', 'en-IN'], index))),
  numbers('units', ({ x }, index) => pick([`${x}%`, `EUR ${x}`, `${x} kr.`, `US$${x}`, `−${Math.abs(x)}`], index), {
    columns: [{ name: 'x', type: 'number' }],
  }),
  ...['gaussian', 'poisson'].map((family) =>
    numbers(`an offset in dollars, ${family}`, ({ size }) => `$${grouped(size)}`, {
      formula: 'round(y) ~ a + offset(log(x))',
      family,
    }),
  ),
  numbers('dashes', ({ x }) => String(x).replace('-', '–')),
  numbers('exponents', ({ x }) => (x * 1e-12).toExponential(4)),
  numbers('missing tokens', ({ x }, index) => (index % 7 ? x : pick(['NA', '?', '', '#DIV/0!', '-'], index))),
  numbers('unreadable cells', ({ x }, index) =>
    index % 11 ? x : pick(['<5', '0x1A', '1_0', '1 2', '12"', '1,23'], index),
  ),
  numbers('infinities', ({ x }, index) => (index % 11 ? x : pick(['inf', '-Infinity'], index))),
  numbers('a number that means missing', ({ x }, index) => (index % 7 ? x : pick(['-999', '-999.0'], index)), {
    columns: [{ name: 'x', na: ['-999'] }],
  }),
  numbers('numbers as a category', ({ rooms }) => rooms, { columns: [{ name: 'x', type: 'category' }] }),
  numbers('a category of numbers, with gaps', ({ n }, index) => (index % 7 ? n / 10 : ''), {
    formula: 'y ~ C(x) + a',
    missing: 'level',
  }),

  dates('ISO', (day, month, index) =>
    index % 13 ? `2021-${two(month)}-${two(day)}` : pick(['', '2021-02-30'], index),
  ),
  dates('day first', (day, month) => `${two(day)}.${two(month)}.2021`),
  dates('month first, with short years', (day, month, index) => `${month}/${day}/${pick(['95', '99', '05'], index)}`),
  // A database that types these itself puts 55 in another century than 78.
  {
    ...dates('short years in one stretch', (day, month, index) => `${month}/${day}/${pick(['55', '68', '78'], index)}`),
    isTable: false,
  },
  dates('month names', (day, month, index) =>
    pick([`${months[month - 1]} ${day}, 2020`, `Mon, ${day}th ${months[month - 1]} 2021`], index),
  ),
  dates(
    'times and zones',
    (day, month, index) =>
      `2021-${two(month)}-${two(day)}${pick(['T23:10:05.5Z', ' 12:30 AM', ' 1:30 pm', 'T08:00:00-05:30'], index)}`,
  ),
  dates(
    'named zones',
    (day, month, index) =>
      `${month}/${day}/2021 9:15${pick([' PM EST', ' CEST', 'JST', ' GMT+0100 (Central European Time)'], index)}`,
  ),
  dates('as SAS writes them', (day, month) => `${day}${months[month - 1].slice(0, 3).toUpperCase()}2024`),
  numbers('dates as a category', ({ n }) => `2021-03-0${n + 1}`, { formula: 'y ~ C(x)' }),

  levels('codes', ['007', '07', '7', '12']),
  levels('Namibia', ['NA', 'US', 'DE', 'null']),
  levels('words that are levels', ['None', 'nan', 'TRUE', '-', 'NA']),
  levels('gaps as a level', ['p', '', 'q', 'NA', '(missing)'], { missing: 'level' }),
  levels('merged levels', ['p', 'P', 'q', 'r', 'é'], {
    columns: [
      {
        name: 'a',
        reference: 'other',
        merge: [
          { into: 'p', levels: ['P'] },
          { into: 'other', levels: ['r', 'é'] },
        ],
      },
    ],
  }),
  levels('invisible ends', ['p', 'p\u200b', '\u200e q', 'q']),
  levels('one level', ['p']),
  levels('bare quotes', ['5" pipe', '7" pipe', 'none']),
  levels('quotes that belong to the text', ['"Big" Joe', 'Joe', '"Al, Jr"']),
  reading('a lost level', withLines({ 4: ',1,lost' })),
  reading(
    'hostile names and levels',
    write(names.map(quote), ({ y, x }, index) => [y, x, quote(pick(hostile, index))], ',', '\r\n'),
    {
      formula: `\`${names[0]}\` ~ \`${names[1]}\` * \`${names[2]}\``,
      columns: [{ name: names[2], reference: hostile[3] }],
    },
  ),
  reading(
    'names that collide',
    write(['coding', 'Intercept', 'log(z)', 'z', 'a', 'a[T.q]'], ({ y, x, w, hours, a, z }) => [y, x, w, hours, a, z]),
    { formula: 'coding ~ Intercept + `log(z)` + log(z) + a + `a[T.q]`' },
  ),
];

checkExports(cases);
checkQueries(cases.filter(({ isTable }) => isTable));
