import { expect, test } from 'vitest';
import { isRefusal } from '../../../src/core/base/refusal';
import type { Model } from '../../../src/core/model/model';
import { applyPatch } from '../../../src/core/model/patch';
import type { Report } from '../../../src/core/report/report';
import { accepted, type Choices, type Data } from '../oracle/data';
import { forSeeds, type Random } from '../oracle/random';
import { tryFit } from '../oracle/run';
import { codings, randomFormula, randomTable } from '../oracle/tables';

const kinds: Record<string, (right: string) => Choices> = {
  'least squares': (right) => ({ formula: `y ~ ${right}` }),
  logistic: (right) => ({ formula: `yes ~ ${right}` }),
  Poisson: (right) => ({ formula: `count ~ ${right}`, family: 'poisson' }),
  'negative binomial': (right) => ({ formula: `count ~ ${right}`, family: 'negative-binomial' }),
  multinomial: (right) => ({ formula: `kind ~ ${right}` }),
  ridge: (right) => ({ formula: `y ~ ${right}`, penalty: { kind: 'ridge' } }),
  lasso: (right) => ({ formula: `yes ~ ${right}`, penalty: { kind: 'lasso', alpha: 0.02 } }),
  absorbed: (right) => ({ formula: `y ~ ${right} | firm` }),
  ordinal: (right) => ({ formula: `count ~ ${right}`, family: 'ordinal' }),
  Cox: (right) => ({ formula: `Surv(count + 1, yes) ~ ${right}` }),
  mixed: (right) => ({ formula: `y ~ ${right} + (1 | firm)` }),
  'mixed slopes': (right) => ({ formula: `y ~ ${right} + (x | firm)` }),
  'mixed logistic': (right) => ({ formula: `yes ~ ${right} + (1 | firm)` }),
  filled: (right) => ({ formula: `y ~ ${right}`, missing: 'fill' }),
  'absorbed Poisson': (right) => ({ formula: `count ~ ${right} | firm`, family: 'poisson' }),
};

/** Few rows, and some of: gaps, a level with one row, a separated level, a copy of the target, a far value. */
function awkwardTable(random: Random): Data {
  const data = randomTable(random, random.pick([8, 12, 30, 60]));
  const anyRow = () => random.integer(0, data.y.length - 1);
  data.kind = data.y.map((_, row) => 'def'[row < 3 ? row : random.integer(0, 2)]);
  for (const name of ['x', 'b', 'twin']) if (random.chance(0.3)) data[name][anyRow()] = '';
  if (random.chance(0.3)) data.a[anyRow()] = 'lone';
  if (random.chance(0.3)) data.yes = data.yes.map((value, row) => (data.a[row] === 'q' && row > 1 ? 0 : value));
  if (random.chance(0.15)) data.u = data.y;
  if (random.chance(0.2)) data.y[anyRow()] = 500;
  return data;
}

/** Each finding that asks for action, under a key that it keeps for as long as it stands. */
function findingsOf({ dependencies, notices }: Report) {
  return [
    ...dependencies
      .filter(({ severity }) => severity === 'warning')
      .map(({ title, relations, fixes }) => ({ key: `${title} ${relations.map(Object.keys)}`, fixes })),
    ...notices.map(({ code, sources, count, lines, fixes = [] }) => ({
      key: [code, sources, count, lines].join(' '),
      fixes,
    })),
  ];
}

test.each(Object.keys(kinds))('%s: every fix of every finding gives a model that fits, without that finding', (kind) =>
  forSeeds(25, async (random) => {
    const data = awkwardTable(random);
    const model: Model = {
      version: 1,
      ...kinds[kind](randomFormula(random, 2).right.replace(/ - 1$/, random.pick(['', '$&']))),
      coding: random.pick([undefined, ...codings]),
      se: kind.startsWith('mixed')
        ? undefined
        : random.pick([undefined, undefined, 'hc1', 'cluster:firm', 'cluster:a']),
    };
    const before = await tryFit(data, model);
    if (isRefusal(before)) return;
    for (const { key, fixes } of findingsOf(before.report)) {
      for (const { title, patch } of fixes) {
        const label = `${JSON.stringify(model)}: "${title}" for ${key}`;
        const after = await tryFit(data, applyPatch(model, patch));
        expect(isRefusal(after) && after.error.message, label).toBe(false);
        expect(
          findingsOf(accepted(after).report).map((each) => each.key),
          label,
        ).not.toContain(key);
      }
    }
  }),
);
