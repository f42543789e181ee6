// Columns that are not one cell, one value: tick boxes, one-hot groups, tags, and levels in an order of their own.
import { checkExports, type Case } from './check';
import { checkQueries } from './check-queries';
import { pick, write } from './files';

const tagLists = ['Action|Comedy', 'Drama', 'Comedy | Drama', 'Action', 'Drama|Action|', "it's|Sci-Fi"];
const encoded = write(
  ['y', 'x', 'won', 'box', 'a_p', 'a_q', 'a_r', 'b=u', 'b=v', 'genres', 'gappy', 'grade', 'flag', 'holes'],
  ({ y, x, won, a, b, n, rooms, firm }, index) => [
    y,
    x,
    won,
    n > 2 ? 'Ticked' : '',
    ...['p', 'q', 'r'].map((level) => (index === 7 ? '' : index === 9 ? 1 : Number(a === level))),
    ...['u', 'v'].map((level) => (b === level ? 'True' : 'False')),
    pick(tagLists, rooms),
    index % 9 ? pick(['1;2', '2', '3;1', '3'], firm) : '',
    pick(['Low', 'Medium', 'High'], firm),
    index % 11 ? pick(['True', 'False'], rooms) : '',
    index % 7 ? a : '',
  ],
);

const whole = { name: 'a', columns: ['a_p', 'a_q', 'a_r'] };
const partial = { name: 'a', columns: ['a_q', 'a_r'], other: true };
const truths = { name: 'b', columns: ['b=u', 'b=v'] };
const tags = [
  { name: 'genres', type: 'tags' as const },
  { name: 'gappy', type: 'tags' as const },
];
const order = [{ name: 'grade', order: ['Low', 'Medium', 'High'] }];
const ridge = { kind: 'ridge' as const, alpha: 2 };

function onEncoded(formula: string, choices: Case['model'] = {}, more: Partial<Case> = {}): Case {
  return { title: `${formula} ${JSON.stringify(choices)}`, file: encoded, model: { formula, ...choices }, ...more };
}

const cases: Case[] = [
  onEncoded('y ~ x * box'),
  onEncoded('box ~ x'),
  onEncoded('y ~ x + box', { columns: [{ name: 'box', reference: 'Ticked' }] }),
  onEncoded('y ~ x + holes', { columns: [{ name: 'holes', blank: 'level' }] }),
  onEncoded('y ~ x + a * b', { read: { groups: [whole, truths] } }),
  onEncoded('y ~ x + a', { read: { groups: [partial] } }),
  onEncoded('y ~ x + a', { read: { groups: [whole] }, missing: 'level', penalty: ridge }),
  onEncoded('y ~ a + a_p', {
    read: { groups: [whole] },
    columns: [{ name: 'a', merge: [{ into: 'qr', levels: ['q', 'r'] }] }],
  }),
  onEncoded('b ~ x', { read: { groups: [truths] } }),
  onEncoded('y ~ x + genres', { columns: tags }, { isPlain: true }),
  onEncoded('won ~ x + gappy', { columns: tags }),
  onEncoded('y ~ gappy * x + gappy:grade', { columns: tags, missing: 'level' }),
  onEncoded('y ~ genres + grade', { columns: tags, omit: ['genres[Drama]'], penalty: { ...ridge, standardize: true } }),
  onEncoded('y ~ x * grade', { columns: order }, { isPlain: true }),
  onEncoded('y ~ 0 + grade + x', { columns: order, coding: 'sum' }),
  onEncoded('y ~ grade + x', { columns: [{ ...order[0], reference: 'Medium' }] }),
  onEncoded('y ~ x + flag + holes', {}, { isPlain: true }),
  onEncoded('y ~ x + flag + holes', { missing: 'level', coding: 'sum' }, { isPlain: true }),
  onEncoded('flag ~ x + `b=u`', { columns: [{ name: 'b=u', reference: 'True' }] }, { isPlain: true }),
];

checkExports(cases);
checkQueries(cases);
