// A model of each family under each of its links, for the tests of every target.
import { write } from './files';

export const familyFile = write(
  [
    'y',
    'x',
    'z',
    'total',
    'size',
    'a',
    'b',
    'region',
    'won',
    'w',
    'n',
    'hours',
    'firm',
    'count',
    'spread',
    'amount',
    'yes',
    'no',
    'trials',
    'rate',
    'kind',
    'grade',
    'rare',
  ],
  ({ y, x, z, total, size, a, b, region, won, w, n, hours, firm, count, rooms, share }, index) => {
    const [yes, no] = index === 5 ? [0, 0] : [count, rooms];
    const kind = ['owl', 'Cat', 'dog'][(rooms + (x > 0.5 && index % 2 ? 3 - (rooms % 3) : 0)) % 3];
    return [
      ...[y, x, z, total, size, a, b, region, won, w, n, hours, firm, count],
      2 + (count + 1) * (1 + (index % 5)),
      (y * share).toFixed(3),
      ...[yes, no, yes + no, yes + no ? yes / (yes + no) : ''],
      kind,
      (rooms + count) % 4,
      Number(rooms > 8),
    ];
  },
);

export interface FamilyModel {
  target: string;
  family: string;
  link?: string;
}

const under = (target: string, family: string, ...links: string[]): FamilyModel[] =>
  [undefined, ...links].map((link) => ({ target, family, link }));

export const familyModels: FamilyModel[] = [
  ...under('y', 'gaussian', 'log', 'inverse').slice(1),
  ...under('won', 'binomial', 'probit', 'cloglog').slice(1),
  ...under('cbind(yes, no)', 'binomial', 'log'),
  ...under('rate', 'quasi-binomial', 'probit'),
  ...under('spread', 'poisson', 'identity').slice(1),
  ...under('amount', 'quasi-poisson'),
  ...under('spread', 'negative-binomial', 'identity'),
  ...under('amount', 'gamma', 'inverse', 'identity'),
  ...under('kind', 'multinomial'),
];
