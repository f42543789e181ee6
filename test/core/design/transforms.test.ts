import { expect, test } from 'vitest';
import { dataPlots } from '../../../src/core/analysis/plots/data-plots';
import { neverCancel } from '../../../src/core/base/checkpoint';
import { applySpec } from '../../../src/core/design/spec';
import { isFactor, type NumberVariable, partsOf } from '../../../src/core/design/variable';
import { parseAtom } from '../../../src/core/formula/atom';
import { accepted, dataSetOf } from '../oracle/data';
import { times } from '../oracle/random';
import { checkData, estimatesOf, expectClose, fitData, namesOf, pickRows, refused, tryFit } from '../oracle/run';

const x = [1, 1, 1, 1, 2, 3.5, 4, 5, 7, 8, 8.5, 10, 13, 21];
const y = x.map((value, row) => Math.sin(value) + (row % 3));

/** The term's columns on other rows, row by row. */
async function appliedTo(term: string, fresh: number[]) {
  const { design } = await checkData({ x, y }, { formula: `y ~ ${term}` });
  const { variable } = accepted(applySpec(design.spec.variables[0], (await dataSetOf({ x: fresh })).table));
  return fresh.flatMap((_, row) => partsOf(variable).map((part) => (part as NumberVariable).values[row]));
}

// From R's model.matrix, on a row below, within and above the training rows.
test.each([
  [
    'poly(x, 3)',
    [
      -0.3935013619, 0.6645374995, -1.576354334, -0.006903532665, -0.2102265361, 0.30140318, 0.9112663118, 1.361332546,
      3.042098958,
    ],
  ],
  [
    'bs(x, df=5)',
    [
      -30.905, 5.04, -0.135, 0, 0, 0.02016129032, 0.6538796861, 0.3017124579, 0.02424656566, 0, 0, -0.01297297297,
      0.2410518627, -1.42507889, 2.197,
    ],
  ],
  [
    'bs(x, df=8)',
    [
      -5584, 699.4285714, -27.42857143, 0, 0, 0, 0, 0, 0, 0, 0.04367312847, 0.4855280725, 0.458495313, 0.01230348599, 0,
      0, 0, 0, 0, 0, -0.02585858586, 0.4157845118, -1.880801097, 2.490875171,
    ],
  ],
  ['bs(x, degree=1, knots=c(4, 9))', [-1, 0, 0, 0.6, 0.4, 0, 0, -0.3333333333, 1.333333333]],
  [
    'bs(x, df=4, degree=2, intercept=TRUE)',
    [
      3.448979592, -2.57755102, 0.1285714286, 0, 0, 0.6818181818, 0.3099173554, 0.00826446281, 0, 0.04848484848,
      -0.5921028466, 1.543617998,
    ],
  ],
  ['ns(x, 1)', [-0.1202675589, 0.2004459314, 0.9621404709]],
  [
    'ns(x, 3)',
    [
      0.3690672016, -0.8811479438, 0.5120807422, 0.05322332491, 0.6175143706, -0.344778672, -0.5547625086, 0.4244954893,
      1.130267019,
    ],
  ],
  [
    'ns(x, 6)',
    [
      0, 0, 0, 1.97825019, -4.322843009, 2.344592818, 0.04367312847, 0.4855280725, 0.458495313, 0.01058983653,
      0.003744641417, -0.002030991955, 0, 0, 0, -0.665800535, 0.3882307986, 1.277569736,
    ],
  ],
  [
    'ns(x, knots=c(4, 9), Boundary.knots=c(2, 13))',
    [
      0.3192206343, -1.037467061, 0.7182464272, 0.1516630584, 0.5244110774, -0.3493786092, -3.112781955, 1.116541353,
      2.996240602,
    ],
  ],
  [
    'ns(x, 3, intercept=TRUE)',
    [
      -0.8411880348, 0.6806386111, -0.3729526636, 0.2654296237, 0.4436402315, -0.1957679973, -0.4904616472,
      0.3661351681, 1.128145113,
    ],
  ],
  ['scale(x)', [-1.418789337, -0.02489104101, 3.285617413]],
  ['scale(x, scale=FALSE)', [-8.142857143, -0.1428571429, 18.85714286]],
  ['scale(x, center=FALSE)', [-0.2331627585, 0.6994882754, 2.914534481]],
])('%s gives the columns that R gives', async (term, values) => {
  expectClose(await appliedTo(term, [-2, 6, 25]), values, term, 1e-9, 1e-3);
});

const cells = {
  n: [-7, 2.5, '', 0.15, 3.5],
  g: ['a', 'b', 'a', '', 'c'],
  flag: ['TRUE', 'FALSE', 'TRUE', '', 'FALSE'],
  d: ['2021-12-31 23:30', '2022-01-03 00:00', '', '2022-07-10 12:00', '2020-02-29 05:00'],
};

async function valuesOf(text: string) {
  const { store } = await dataSetOf(cells);
  const variable = accepted(store.variable(accepted(parseAtom(text, store.scope())), { version: 1 }));
  return isFactor(variable)
    ? Array.from(variable.codes, (code) => variable.levels[code] ?? null)
    : [...variable.values];
}

test.each([
  ['n > 1', [0, 1, NaN, 0, 1]],
  ["n > 1 & g == 'b'", [0, 1, 0, 0, 0]],
  ["n > 1 | g == 'a'", [1, 1, 1, NaN, 1]],
  ["g != 'a'", [0, 1, 0, NaN, 1]],
  ["g not in ['a', 'b']", [0, 0, 0, 1, 1]],
  ['n %in% c(-7, 3:5)', [1, 0, 0, 0, 0]],
  ['!flag', [0, 1, 0, NaN, 1]],
  ['flag == TRUE', [1, 0, 1, NaN, 0]],
  ['is.na(n) + is.na(g)', [0, 0, 1, 1, 0]],
  ['ifelse(is.na(n), 0, n)', [-7, 2.5, 0, 0.15, 3.5]],
  ["ifelse(n > 1, 'high', g)", ['a', 'high', null, null, 'high']],
  ['round(n)', [-7, 2, NaN, 0, 4]],
  ['round(n, 1)', [-7, 2.5, NaN, 0.1, 3.5]],
  ['n %% 3', [2, 2.5, NaN, 0.15, 0.5]],
  ['n %/% -3', [2, -1, NaN, -1, -2]],
  ['cut(n, c(0, 2.5, Inf))', [null, '(0,2.5]', null, '(0,2.5]', '(2.5,Inf]']],
  ["cut(n, [-7, 2.5, 3.5], ['low', 'high'], right=False)", ['low', 'high', null, 'low', null]],
  ['cut(n, c(-7, 0, 9), include.lowest=TRUE)', ['[-7,0]', '(0,9]', null, '(0,9]', '(0,9]']],
  ["factor(g, c('c', 'a'), c('C', 'A'))", ['A', null, 'A', null, 'C']],
  ['year(d)', [2021, 2022, NaN, 2022, 2020]],
  ['month(d)', ['Dec', 'Jan', null, 'Jul', 'Feb']],
  ['weekday(d)', ['Fri', 'Mon', null, 'Sun', 'Sat']],
  ['quarter(d) == 1 | hour(d) >= 23', [1, 1, NaN, 0, 1]],
  ["d >= '2022-01-03'", [0, 1, NaN, 1, 0]],
])('%s', async (text, values) => {
  expect(await valuesOf(text)).toEqual(values);
});

test.each([
  ['poly(n, 4)', '4', '4 distinct values'],
  ['bs(n, knots=c(0, 9))', 'c(0, 9)', 'knot 9 is not inside the data'],
  ['I(g > 1)', '1', 'cannot be compared with the number'],
  ["I(n == 'a')", "'a'", 'cannot be compared with the text'],
  ["I(g == 'A')", "'A'", 'Did you mean a?'],
  ['I(d > 2021)', '2021', 'is a date'],
  ["I(d > '01/02/2021')", "'01/02/2021'", 'is not a date'],
  ["I(g == 'a' | 'b')", "'b'", '%in%'],
  ['month(n)', 'n', 'not read as dates'],
  ['log(poly(n, 2))', 'poly(n, 2)', 'several columns'],
  ['cut(n, c(50, 60))', 'c(50, 60)', 'outside all of these bands'],
  ['ns(n, df=n)', 'n', 'must be written out'],
  ["relevel(g, ref='x')", "'x'", 'no level x'],
  ['C(g, Helmert)', 'Helmert', 'The codings are'],
])('%s is refused, pointing at %s', async (term, pointedAt, said) => {
  const formula = `is.na(flag) ~ ${term}`;
  const error = refused(await tryFit(cells, { formula }));
  expect(formula.slice(error.span?.start, error.span?.end)).toBe(pointedAt);
  expect(error.message).toContain(said);
});

test('the formula sets the order, reference and coding of one factor', async () => {
  const data = { y, g: x.map((_, row) => 'abc'[row % 3]), h: x.map((_, row) => 'uv'[row % 2]) };
  const names = async (formula: string) => namesOf(await checkData(data, { formula })).slice(1);
  expect(await names('y ~ C(g, Sum) + h')).toEqual(['C(g, Sum)[S.a]', 'C(g, Sum)[S.b]', 'h[T.v]']);
  expect(await names("y ~ relevel(g, 'b')")).toEqual(["relevel(g, 'b')[T.a]", "relevel(g, 'b')[T.c]"]);
  expect((await names("y ~ factor(g, levels=c('c', 'b', 'a'))")).map((name) => name.slice(-2))).toEqual(['b]', 'a]']);
});

test.each(['poly(x, 2)', 'ns(x, 3)', 'scale(x)', 'qcut(x, 3)'])(
  '%s learns as if frequencies were rows',
  async (term) => {
    const n = x.map((_, row) => 1 + ((row * row) % 4));
    const repeated = pickRows(
      { x, y },
      n.flatMap((count, row) => times(count, () => row)),
    );
    const formula = `y ~ ${term}`;
    expectClose(
      estimatesOf(await fitData({ x, y, n }, { formula, frequency: 'n' })),
      estimatesOf(await fitData(repeated, { formula })),
    );
  },
);

test('dependencies among made columns are explained in the columns of the file', async () => {
  const d = times(40, (row) => `2021-${1 + (row % 12)}-15`);
  const data = { d, x: times(40, (row) => (row * 7) % 11), y: times(40, Math.sin) };
  const { report } = await checkData(data, {
    formula: 'y ~ month(d) + quarter(d) + cut(x, c(-1, 2, 5, 11)) + I(x > 5)',
  });
  expect(report.dependencies.map(({ title, sources }) => [title, sources]).sort()).toEqual([
    ['cut(x, c(-1, 2, 5, 11)) determines I(x > 5)', ['x']],
    ['month(d) determines quarter(d)', ['d']],
  ]);
});

test('a curve is drawn against its own column', async () => {
  const data = { z: x.map((_, row) => row % 2), y: x.map((value) => value ** 2), x };
  const { facets, number } = dataPlots(await fitData(data, { formula: 'y ~ poly(x, 2)' }), {}, neverCancel);
  const { curve } = facets[0];
  expect([number, curve[0].x, curve.at(-1)?.x]).toEqual(['x', 1, 21]);
  expectClose(
    curve.map((point) => point.y),
    curve.map((point) => point.x ** 2),
  );
});
