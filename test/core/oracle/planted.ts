import type { Cause } from '../../../src/core/report/dependency';
import type { Choices, Data } from './data';
import { writeDecimal } from './exact';
import { type Random, times } from './random';

export interface Planted {
  data: Data;
  /** The terms of a model that meets every relation. */
  terms: string[];
  relations: { cause: Cause; sources: string[] }[];
  /** Whole numbers past 2^53 would otherwise be read as codes. */
  columns: Choices['columns'];
}

/**
 * Plants relations in a table of small whole numbers, with weights of 1 to 9. Then it scales each column by 1e-8 to
 * 1e8, offsets it by up to 1e9 times its spread, adds gaps, shuffles the columns and writes decimal text.
 */
export function plantRelations(
  random: Random,
  rowCount: number,
  gapShare: number,
  interactions: boolean,
  extraTotals = 0,
): Planted {
  const numbers: Record<string, number[]> = {};
  const categories: Record<string, string[]> = {};
  const relations: Planted['relations'] = [];
  const crossed: string[] = [];
  const draw = (least: number, most: number): number[] => times(rowCount, () => random.integer(least, most));
  const balanced = (levels: number): number[] => random.shuffle(times(rowCount, (row) => row % levels));
  const weight = (): number => random.integer(1, 9) * random.pick([1, -1]);
  let count = 0;
  const number = (values: number[]): string => ((numbers[`n${++count}`] = values), `n${count}`);
  const category = (codes: number[]): string => (
    (categories[`c${++count}`] = codes.map((code) => `level${code}`)),
    `c${count}`
  );
  const total = (parts: string[]): string => {
    const weights = parts.map(weight);
    return number(times(rowCount, (row) => parts.reduce((sum, part, at) => sum + weights[at] * numbers[part][row], 0)));
  };
  const plant = (cause: Cause, ...sources: string[]): void => void relations.push({ cause, sources });
  const planters = [
    () => plant('constant', number(draw(7, 7))),
    () => {
      const original = number(draw(0, 20));
      plant('equivalent', original, total([original]));
    },
    () => {
      const codes = balanced(3);
      plant('equivalent', category(codes), category(codes.map((code) => (code + 1) % 3)));
    },
    () => {
      const codes = balanced(5);
      const step = weight();
      const coarse = codes.map((code) => code % 3);
      plant(
        'nested',
        category(codes),
        random.chance(0.5) ? category(coarse) : number(coarse.map((code) => step * code)),
      );
    },
    () => {
      const parts = times(random.integer(2, 5), () => number(draw(-9, 9)));
      plant('combination', ...parts, total(parts));
    },
    () => {
      const codes = balanced(3);
      const part = number(draw(0, 9));
      const step = weight();
      plant(
        'combination',
        part,
        category(codes),
        number(numbers[part].map((value, row) => 2 * value + step * codes[row])),
      );
    },
  ];
  const emptyCell = (): void => {
    const cells = balanced(5);
    const sources = [category(cells.map((cell) => cell % 3)), category(cells.map((cell) => Math.floor(cell / 3)))];
    crossed.push(sources.join(':'));
    plant('empty-cell', ...sources);
  };
  times(random.integer(1, 4), () => random.pick(interactions ? [...planters, emptyCell] : planters)());
  times(random.integer(1, 2), () => number(draw(0, 20)));
  // Through a chain of totals at the largest offsets, a near miss can fall within the tolerance of 1e-13.
  if (random.chance(0.3) && extraTotals === 0) {
    // A total that is one off in every fourth row is close, but no relation.
    const near = total([number(draw(0, 9)), number(draw(0, 9))]);
    numbers[near] = numbers[near].map((value, row) => value + Number(row % 4 === 0));
  }

  // These overlap with the other relations, so they have no one right set of sources and are not listed.
  times(extraTotals, () => total(random.shuffle(Object.keys(numbers)).slice(0, random.integer(2, 4))));

  const written = Object.entries(numbers).map(([name, values]) => [name, disguise(random, values)] as const);
  const gappy = random.shuffle([...written, ...Object.entries(categories)]).map(([name, cells]) => {
    const share = random.chance(0.4) ? gapShare : 0;
    return [name, cells.map((cell) => (random.chance(share) ? '' : cell))] as const;
  });
  return {
    data: Object.fromEntries(gappy),
    terms: [...gappy.map(([name]) => name), ...crossed],
    relations,
    columns: written.map(([name]) => ({ name, type: 'number' })),
  };
}

function disguise(random: Random, values: number[]): string[] {
  const digits = random.pick([1, 1, random.integer(2, 9)]);
  const exponent = random.integer(-8, 8);
  const spread = digits * (Math.max(...values) - Math.min(...values) || 1);
  const offset = BigInt(Math.round(random.pick([0, 1, 1, -1]) * spread * 10 ** (9 * Math.min(1, 1.2 * random.next()))));
  return values.map((value) => writeDecimal(BigInt(digits * value) + offset, exponent));
}
