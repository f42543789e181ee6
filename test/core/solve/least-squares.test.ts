import { determinant, Matrix } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { columnFromName, crossProducts, denseFit, inner } from '../oracle/dense';
import { exactNullSpace, exactRank, toWhole } from '../oracle/exact';
import { forSeeds } from '../oracle/random';
import { estimatesOf, expectClose, fitData, fittedOf, namesOf, paths, pickRows } from '../oracle/run';
import { codings, factorNames, randomFormula, randomTable } from '../oracle/tables';

describe.each(paths)('least squares, $path', ({ eliminateAbove }) => {
  test('agrees with the dense oracle on rank, minimum norm, estimability, errors and statistics', () =>
    forSeeds(60, async (random) => {
      const data = randomTable(random);
      const weights = random.chance(0.3) ? (data.w as number[]) : undefined;
      const choices = {
        formula: `y ~ ${randomFormula(random).right}`,
        coding: random.pick(codings),
        weights: weights && 'w',
      };
      const label = JSON.stringify(choices);
      const fitted = await fitData(data, choices, eliminateAbove);
      const { design, coefficients = [], statistics, dependencies } = fitted.report;
      const columns = namesOf(fitted).map((name) => columnFromName(data, name));
      const y = data.y as number[];
      const oracle = denseFit(columns, y, weights);
      const nullSpace = exactNullSpace(toWhole(columns));
      const estimable = columns.map((_, at) => nullSpace.every((vector) => vector[at] === 0n));
      expect(design?.rank, label).toBe(oracle.rank);
      expect(
        dependencies.reduce((sum, { nullity }) => sum + nullity, 0),
        label,
      ).toBe(nullSpace.length);
      expect(
        coefficients.map((each) => each.estimable),
        label,
      ).toEqual(estimable);
      expectClose(estimatesOf(fitted), oracle.coefficients, label, 1e-6);

      const df = y.length - oracle.rank;
      const errors = estimable.map((isEstimable, at) =>
        isEstimable && df > 0 ? Math.sqrt((oracle.inverse.get(at, at) * oracle.deviance) / df) : null,
      );
      expectClose(
        coefficients.map(({ stdError }) => stdError),
        errors,
        label,
        1e-6,
        0,
      );
      const ones = y.map(() => 1);
      const isCentred = exactRank(toWhole([...columns, ones])) === oracle.rank;
      const total = denseFit(isCentred ? [ones] : [], y, weights).deviance;
      expectClose(
        [statistics?.deviance, statistics?.dfResidual, statistics?.rSquared],
        [oracle.deviance, df, 1 - oracle.deviance / total],
        label,
      );
    }));

  test('spans what the terms span with every level kept, under any coding, reference level and row order', () =>
    forSeeds(40, async (random) => {
      const data = randomTable(random);
      const { terms, intercept, right } = randomFormula(random);
      const spell = (name: string): string[] =>
        factorNames.includes(name) ? [...new Set(data[name])].map((level) => `${name}[${level}]`) : [name];
      const names = terms.flatMap((term) =>
        term.map(spell).reduce((left, more) => left.flatMap((a) => more.map((b) => `${a}:${b}`))),
      );
      const columns = [...(intercept ? ['Intercept'] : []), ...names].map((name) => columnFromName(data, name));
      const { residuals } = denseFit(columns, data.y as number[]);
      for (const coding of codings) {
        const rows = random.shuffle([...data.y.keys()]);
        const references = factorNames.map((name) => ({ name, reference: String(random.pick(data[name])) }));
        const choices = { formula: `y ~ ${right}`, coding, columns: references };
        const fitted = await fitData(pickRows(data, rows), choices, eliminateAbove);
        expectClose(
          fittedOf(fitted),
          rows.map((row) => Number(data.y[row]) - residuals[row]),
          JSON.stringify(choices),
        );
      }
    }));

  test('tests each term by refitting without it, and inflates variances as Fox and Monette define', () =>
    forSeeds(40, async (random) => {
      const data = randomTable(random, 60);
      const weights = random.chance(0.3) ? (data.w as number[]) : undefined;
      const { right, intercept } = randomFormula(random, 2);
      const choices = {
        formula: `y ~ ${right}`,
        coding: random.pick(['treatment', 'sum'] as const),
        weights: weights && 'w',
      };
      const label = JSON.stringify(choices);
      const fitted = await fitData(data, choices, eliminateAbove);
      const { terms = [] } = fitted.report;
      const y = data.y as number[];
      const columns = namesOf(fitted).map((name) => columnFromName(data, name));
      const termOf = fitted.design.columns.map(({ piece }) => terms[piece.term]?.name.split(':') ?? []);
      const whole = denseFit(columns, y, weights);
      for (const { name, df, statistic, vif } of terms) {
        const contains = termOf.map((term) => name.split(':').every((part) => term.includes(part)));
        const isOwn = termOf.map((term) => term.join(':') === name);
        const larger = denseFit(
          columns.filter((_, at) => isOwn[at] || !contains[at]),
          y,
          weights,
        );
        const smaller = denseFit(
          columns.filter((_, at) => !contains[at]),
          y,
          weights,
        );
        expect(df, label).toBe(larger.rank - smaller.rank);
        const variance = whole.deviance / (y.length - whole.rank);
        expectClose(
          [statistic],
          [df ? (smaller.deviance - larger.deviance) / df / variance : null],
          label + name,
          1e-6,
        );
        if (whole.rank < columns.length || df === 0) continue;
        const volume = (isKept: (at: number) => boolean): number => {
          const kept = columns.filter((_, at) => isKept(at) || (intercept && at === 0));
          const gram = kept.length ? crossProducts(kept, weights) : Matrix.eye(1);
          return determinant(gram) / (intercept ? inner(columns[0], columns[0], weights) : 1);
        };
        expectClose(
          [vif],
          [(volume((at) => isOwn[at]) * volume((at) => !isOwn[at])) / volume(() => true)],
          label + name,
          1e-6,
        );
      }
    }));
});
