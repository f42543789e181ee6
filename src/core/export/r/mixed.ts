import { memoize } from '../../base/memoize';
import { categoryAtom } from '../../design/transforms/categories';
import { spreadAbout } from '../../design/transforms/sample';
import type { Scaling } from '../../design/transforms/scaling';
import { type Factor, isFactor, type NumberVariable, type Variable } from '../../design/variable';
import { gaussian } from '../../family/gaussian';
import type { Atom } from '../../formula/atom';
import { columnValues } from '../../linalg/multiply';
import { mean } from '../../linalg/vector';
import { spellColumn } from '../code/expression';
import { asTerm, bracketed, type Context } from '../code/operand';
import { asGroups, spellFactor, spellNumber, spellOffset } from '../code/variable';
import { argumentsOf, callOf, type Paragraph, rVector } from '../literal';
import { rData, rFamily, type RFormula } from './formula';
import { rResults } from './kinds';

/** Leaves an lme4 `fit`, `coefficients` and `standard_errors`. */
export function rMixed(formula: RFormula, context: Context): Paragraph[] {
  const { design, fit } = context;
  const variableOf = ({ key }: Atom): Variable => design.roles.pooled.find(({ atom }) => atom.key === key) as Variable;
  // lme4 finds a group only by the name of a column.
  const made = new Map<string, string>();
  const spellGroup = (atom: Atom): string => {
    const isColumn = atom.expression.kind === 'column' && !design.model.stored.missing;
    const code = isColumn
      ? spellColumn(atom.sources[0], context)
      : spellFactor(variableOf(categoryAtom(atom)) as Factor, context);
    const text = asGroups(code, context);
    return isColumn && text === code.text ? text : memoize(made, text, () => `.group${made.size + 1}`);
  };
  const spellSlope = (atom: Atom, mayShift: boolean): string => {
    const variable = variableOf(atom);
    if (!isFactor(variable)) return rescaled(variable, mayShift, context);
    const { text, levels } = spellFactor(variable, context);
    return `factor(${text}, levels = ${rVector(levels)})`;
  };
  const random = (design.model.formula.random ?? []).map(({ group, intercept, slopes }) => {
    // With the intercept in its term, a shift of a lone slope only turns the covariance.
    const varying = slopes.map((slope) =>
      slope.map((atom) => spellSlope(atom, intercept && slope.length === 1)).join(':'),
    );
    return `(${[Number(intercept), ...varying].join(' + ')} | ${group.map(spellGroup).join(':')})`;
  });
  const isLinear = fit.likelihood.family === gaussian;
  const control = `optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9), check.conv.singular = "ignore", check.scaleX = "ignore"`;
  const options = isLinear
    ? `control = lme4::lmerControl(${control})`
    : `family = ${rFamily(fit.likelihood)}, control = lme4::glmerControl(${control}, tolPwrss = 1e-12)`;
  const numbers = design.columns.filter(({ block }) => block.values);
  const sizes = numbers.map((column) => sizeOfValues(columnValues(column, design.rowSet.rowCount)));
  // A linear fit solves for its coefficients, so it minds no units: only columns far from 0, and more so together.
  const distances = sizes.map(({ centre, spread }) => Math.abs(centre) / spread).filter((ratio) => ratio > mostRatio);
  const isTurned = isLinear ? distances.reduce((a, b) => a * b, 1) > mostRatio ** 2 : sizes.some(isAwkward);
  const offset = design.roles.offsets.length > 0 ? ` + offset(${spellOffset(context)})` : '';
  const fixed = isTurned ? `${formula.target} ~ 0 + turned(.turn)${offset}` : formula.text;
  const data = rData({ ...formula, hasContrasts: formula.hasContrasts && !isTurned }, context);
  const given = [[fixed, ...random].join(' + '), argumentsOf(data, options)];
  const covariance = `covariance <- ${isTurned ? '.turn %*% as.matrix(vcov(fit)) %*% t(.turn)' : 'as.matrix(vcov(fit))'}`;
  return [
    isTurned && rTurning(formula),
    [
      [...made].map(([code, name]) => `data$${name} <- with(data, ${code})`),
      callOf(`fit <- ${isLinear ? 'lmerTest::lmer' : 'lme4::glmer'}`, given, 2),
    ],
    rResults(formula.labels, isTurned ? 'drop(.turn %*% lme4::fixef(fit))' : 'lme4::fixef(fit)', covariance, context),
  ];
}

/** lme4 steps by fixed amounts. It stops, or stops short, on values this many times larger or smaller than 1. */
const mostRatio = 100;

function sizeOfValues(values: Float64Array): Scaling {
  const centre = mean(values);
  return { centre, spread: spreadAbout({ values }, centre, 0) || 1 };
}

function isAwkward({ centre, spread }: Scaling): boolean {
  return Math.max(spread, 1 / spread, Math.abs(centre) / spread) > mostRatio;
}

/** Defines `turned`, which a formula calls for the columns of the rows that it is evaluated on, and leaves `.turn`. */
function rTurning({ text, hasContrasts }: RFormula): Paragraph {
  return [
    '# lme4 fails on columns that are very large, small or far from 0. So it gets orthogonal ones with the same span.',
    callOf('frame <- model.frame', [text, 'data = data'], 2),
    'fixed <- delete.response(terms(frame))',
    'frame_of <- function(rows) model.frame(fixed, rows, na.action = na.pass, xlev = .getXlevels(fixed, frame))',
    `columns_of <- function(rows) model.matrix(${argumentsOf('fixed, frame_of(rows)', hasContrasts && 'contrasts')})`,
    '.turn <- sqrt(nrow(data)) * solve(qr.R(qr(columns_of(data), tol = 0)), tol = 0)',
    'turned <- function(turn, rows = parent.frame()) columns_of(rows) %*% turn',
  ];
}

/** A random slope, in other units if its own are awkward. No fixed coefficient or prediction depends on those. */
function rescaled(slope: NumberVariable, mayShift: boolean, context: Context): string {
  const code = spellNumber(slope, context);
  const { centre, spread } = sizeOfValues(context.design.rowSet.pick(slope.values));
  if (!isAwkward({ centre, spread })) return asTerm(code);
  if (mayShift) return `I((${bracketed(code)} - ${centre}) / ${spread})`;
  return `I(${bracketed(code)} / ${Math.hypot(centre, spread)})`;
}
