import { expect, test } from 'vitest';
import { transforms } from '../../../src/core/design/transforms/transforms';
import { editFormula, printFormula, withoutTerms } from '../../../src/core/formula/edit';
import { expandFormula } from '../../../src/core/formula/terms';
import { accepted } from '../oracle/data';
import { refused } from '../oracle/run';

const names = ['y', 'a', 'b', 'size', 'Sepal.Length', 'größe', 'body mass'];
const scope = { names, dot: ['y', 'a', 'b', 'size'], functions: transforms };

test.each([
  ['y ~ a * b', 'y ~ a + b + a:b'],
  ['y ~ a:b + size', 'y ~ size + a:b'],
  ['y ~ (a + b + size) ** 2', 'y ~ a + b + size + a:b + a:size + b:size'],
  ['y ~ a * (b + size) - b:a', 'y ~ a + b + size + a:size'],
  ['y ~ a:a', 'y ~ a'],
  ['y ~ a / (b + size)', 'y ~ a + a:b + a:size'],
  ['y ~ (a + b) / size', 'y ~ a + b + a:b:size'],
  ['y ~ a + b %in% a', 'y ~ a + a:b'],
  ['100/y ~ Q("body mass") + (a > 1)', '100 / y ~ `body mass` + (a > 1)'],
  ['y != "it\'s" ~ a > 1', 'y != "it\'s" ~ (a > 1)'],
  ['y ~ I(a + 1 not in [1, 2] or not b > 1 and a)', 'y ~ I(!((a + 1) %in% c(1, 2)) | !b > 1 & a)'],
  ['y ~ stats::poly(a, 2) + poly(degree = 2, x = a)', 'y ~ stats::poly(a, 2)'],
  ['y ~ -1 + a', 'y ~ a - 1'],
  ['y ~ a + 0', 'y ~ a - 1'],
  ['y ~ a - 1 + 1', 'y ~ a'],
  ['log(y) ~ . - b', 'log(y) ~ a + size'],
  ['Y ~ SIZE + Sepal.Length + größe + `body mass`', 'y ~ size + Sepal.Length + größe + `body mass`'],
  ['y ~ offset(log(size)) + C(a) + factor(a)', 'y ~ C(a) + offset(log(size))'],
  ['y ~ I(-a^2/b)', 'y ~ I(-a ** 2 / b)'],
])('%s expands to %s', (formula, expanded) => {
  expect(printFormula(accepted(expandFormula(formula, scope)))).toBe(expanded);
});

test.each([
  ['y ~ a + sise', 'unknown-column', 'sise', 'Did you mean size?'],
  ['y ~ sqr(a)', 'unknown-function', 'sqr', 'Did you mean sqrt?'],
  ['y ~ a +', 'formula-syntax', '+', 'ends where a column'],
  ['y ~ (a + b', 'formula-syntax', 'b', 'where ) should follow'],
  ['y ~ body mass', 'formula-syntax', 'mass', 'backticks'],
  ['y ~ `body mass', 'formula-syntax', '`', 'never closes'],
  ['a + b', 'formula-syntax', 'a + b', 'needs a target'],
  ['2 + 2 ~ b', 'formula-syntax', '2 + 2', 'made from a column'],
  ['y ~ size ** 2', 'formula-syntax', '2', 'I(size ** 2)'],
  ['y ~ a + size > 5', 'formula-syntax', 'a + size > 5', 'needs brackets'],
  ['y ~ I(a = 5)', 'formula-syntax', '=', 'write =='],
  ['y ~ ifelse(a = 5 & b > 1, 1, 0)', 'formula-syntax', '=', 'write =='],
  ['y ~ I(1 < a < 5)', 'formula-syntax', '<', 'Join them with &'],
  ["y ~ I(a == 'x)", 'formula-syntax', "'", 'never closes'],
  ['y ~ I(a == Lyon)', 'unknown-column', 'Lyon', 'put it in quotes'],
  ['y ~ bs(a, knot=3)', 'formula-syntax', 'knot=', 'Did you mean knots?'],
  ['y ~ "body mass"', 'formula-syntax', '"body mass"', 'backticks'],
  ['y ~ 2 * a', 'formula-syntax', '2', 'not a term'],
  ['y ~ pmin(a)', 'formula-syntax', 'pmin(a)', '2 values or more'],
  ['y ~ log(offset(a))', 'formula-syntax', 'offset(a)', 'outermost'],
  ['y ~ a:offset(b)', 'formula-syntax', 'offset(b)', 'interaction'],
  ['y ~ a; b', 'formula-syntax', ';', 'character 6'],
])('%s is refused as %s, pointing at %s', (formula, code, pointedAt, said) => {
  const error = refused(expandFormula(formula, scope));
  expect([error.code, formula.slice(error.span?.start, error.span?.end)]).toEqual([code, pointedAt]);
  expect(error.message).toContain(said);
});

test.each([
  ['y ~ .', 'y ~ . - b'],
  ['y ~ a * b - 1', 'y ~ a + a:b - 1'],
  ['y ~ b', 'y ~ 1'],
])('removing b from %s gives %s', (formula, edited) => {
  expect(
    editFormula(formula, scope, (terms) => withoutTerms(terms, (term) => term.length === 1 && term[0].key === 'b')),
  ).toBe(edited);
});
