import { describe, expect, test } from 'vitest';
import type { FittedModel } from '../../../src/core/analysis/fit';
import { isRefusal } from '../../../src/core/base/refusal';
import type { Choices, Data } from '../oracle/data';
import { columnFromName, inner, predict, standardDeviation } from '../oracle/dense';
import { exactNullSpace, toWhole } from '../oracle/exact';
import { forSeeds, type Random } from '../oracle/random';
import { estimatesOf, expectClose, fitData, namesOf, noticeCodes, paths, tryFit } from '../oracle/run';
import { codings, factorNames, randomFormula, randomTable } from '../oracle/tables';

const targets = { gaussian: 'y', binomial: 'yes', poisson: 'count' };
const means = {
  gaussian: (value: number) => value,
  binomial: (value: number) => 1 / (1 + Math.exp(-value)),
  poisson: Math.exp,
};

/** Checks from the dense matrix that no coefficient can move and lower the objective. */
function expectOptimal(data: Data, choices: Choices, fitted: FittedModel): void {
  const label = JSON.stringify(choices);
  const { kind = 'none', alpha = 1, l1Ratio = 0.5, intercept, standardize } = choices.penalty ?? {};
  const family = choices.family as string;
  const names = namesOf(fitted);
  const columns = names.map((name) => columnFromName(data, name));
  const estimates = estimatesOf(fitted);
  const weights = data.w.map((weight) => (choices.weights ? Number(weight) : 1));
  const offset = data.w.map((weight) => (choices.formula?.includes('offset') ? Math.log(Number(weight)) : 0));
  const residuals = predict(columns, estimates).map(
    (value, row) => Number(data[targets[family]][row]) - means[family](value + offset[row]),
  );
  const n = weights.reduce((sum, weight) => sum + weight, 0);
  const share = { none: 0, ridge: 0, lasso: 1, 'elastic-net': l1Ratio }[kind];
  const strength = kind === 'none' ? 0 : Number(alpha) * (kind === 'ridge' ? 1 : n);
  const violations = names.map((name, at) => {
    const isNumeric = name !== 'Intercept' && name.split(':').some((part) => !factorNames.includes(part.split('[')[0]));
    const scale =
      name === 'Intercept' && !intercept
        ? 0
        : (standardize && isNumeric && standardDeviation(columns[at], weights)) || 1;
    const slope = inner(columns[at], residuals, weights) - strength * (1 - share) * scale ** 2 * estimates[at];
    const threshold = strength * share * scale;
    const excess =
      estimates[at] === 0 ? Math.max(0, Math.abs(slope) - threshold) : slope - Math.sign(estimates[at]) * threshold;
    return excess / (Math.sqrt(n * inner(columns[at], columns[at], weights)) || 1);
  });
  expectClose(
    violations,
    names.map(() => 0),
    label,
  );
  if (kind !== 'none') return;
  const along = exactNullSpace(toWhole(columns)).map((vector) => {
    const direction = vector.map(Number);
    return inner(direction, estimates) / Math.hypot(...direction);
  });
  expectClose(
    along,
    along.map(() => 0),
    `minimum norm: ${label}`,
  );
}

function randomChoices(random: Random, family: string, kind: 'none' | 'ridge' | 'lasso' | 'elastic-net'): Choices {
  const offset = random.chance(0.25) ? ' + offset(log(w))' : '';
  const alpha = random.pick(kind === 'ridge' ? [1e-3, 0.1, 1, 30] : [1e-3, 0.02, 0.1, 1]);
  return {
    formula: `${targets[family]} ~ ${randomFormula(random, kind === 'none' ? 2 : 3).right}${offset}`,
    family,
    coding: random.pick(codings),
    weights: random.chance(0.3) ? 'w' : undefined,
    penalty: {
      kind,
      alpha,
      l1Ratio: random.pick([0, 0.3, 0.9]),
      intercept: random.chance(0.3),
      standardize: random.chance(0.4),
    },
  };
}

describe.each(paths)('optimality, $path', ({ eliminateAbove }) => {
  describe.each(['gaussian', 'binomial', 'poisson'] as const)('%s', (family) => {
    test.each(['none', 'ridge', 'lasso', 'elastic-net'] as const)('penalty %s', (kind) =>
      forSeeds(15, async (random) => {
        const data = randomTable(random);
        const choices = randomChoices(random, family, kind);
        const fitted = await fitData(data, choices, eliminateAbove);
        expect(noticeCodes(fitted.report), JSON.stringify(choices)).not.toContain('not-converged');
        if (!noticeCodes(fitted.report).includes('separation')) expectOptimal(data, choices, fitted);
      }),
    );

    test.each(['none', 'ridge'] as const)('gradient descent, penalty %s', (kind) =>
      forSeeds(4, async (random) => {
        const data = randomTable(random, 80);
        const choices: Choices = { ...randomChoices(random, family, kind), solver: 'gradient-descent' };
        const fitted = await fitData(data, choices, eliminateAbove);
        if (!fitted.fit.unfinished) expectOptimal(data, choices, fitted);
        else expect(noticeCodes(fitted.report), JSON.stringify(choices)).toContain('separation');
      }),
    );
  });

  test.each(['none', 'ridge'] as const)('the normal equation, penalty %s, refuses only a singular design', (kind) =>
    forSeeds(15, async (random) => {
      const data = randomTable(random);
      const choices: Choices = { ...randomChoices(random, 'gaussian', kind), solver: 'normal-equation' };
      if (choices.penalty) choices.penalty.alpha = 1;
      const fitted = await tryFit(data, choices, eliminateAbove);
      const names = namesOf(await fitData(data, { ...choices, solver: 'auto' }));
      const isSingular =
        kind === 'none' && exactNullSpace(toWhole(names.map((name) => columnFromName(data, name)))).length > 0;
      expect(isRefusal(fitted) && fitted.error.code, JSON.stringify(choices)).toBe(isSingular && 'singular-design');
      if (!isRefusal(fitted)) expectOptimal(data, choices, fitted);
    }),
  );
});
