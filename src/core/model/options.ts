import type { Coding, Model } from './model';
import type { Patch } from './patch';

// What the model's options mean, with their defaults.

const penalties = {
  none: { title: 'None', isPerRow: false, lassoShare: () => 0, term: () => '' },
  ridge: { title: 'Ridge', isPerRow: false, lassoShare: () => 0, term: (θ: string) => `‖${θ}‖²` },
  lasso: { title: 'Lasso', isPerRow: true, lassoShare: () => 1, term: (θ: string) => `‖${θ}‖₁` },
  'elastic-net': {
    title: 'Elastic net',
    isPerRow: true,
    lassoShare: (l1Ratio: number) => l1Ratio,
    term: (θ: string) => `(ρ‖${θ}‖₁ + (1 − ρ)‖${θ}‖² / 2)`,
  },
};

export type PenaltyKind = keyof typeof penalties;

export const penaltyKinds = Object.keys(penalties) as PenaltyKind[];

export interface Penalty extends Required<NonNullable<Model['penalty']>> {
  /** The share of α that goes to the absolute values. */
  lassoShare: number;
  /** Whether the loss is the deviance over 2n, and not the deviance itself. */
  isPerRow: boolean;
}

export function penaltyOf(model: Model): Penalty {
  const { kind = 'none', alpha = 1, l1Ratio = 0.5, intercept = false, standardize = false } = model.penalty ?? {};
  const { isPerRow } = penalties[kind];
  const lassoShare = penalties[kind].lassoShare(l1Ratio);
  return { kind, alpha: kind === 'none' ? 0 : alpha, l1Ratio, intercept, standardize, isPerRow, lassoShare };
}

export function penaltyTitle(kind: PenaltyKind): string {
  return penalties[kind].title;
}

/** The objective that a fit minimises, given how its loss is written. */
export function objectiveOf(loss: string, { kind, isPerRow, standardize, intercept }: Penalty): string {
  if (kind === 'none') return loss;
  const sum = `${loss}${isPerRow ? ' / 2n' : ''} + α${penalties[kind].term(standardize ? 'sθ' : 'θ')}`;
  return `${sum}, intercept ${intercept ? 'penalised' : 'free'}${standardize ? ', s = SD of each number column' : ''}`;
}

export function codingOf(model: Model): Coding {
  if (model.coding && model.coding !== 'auto') return model.coding;
  return penaltyOf(model).kind === 'none' ? 'treatment' : 'one-hot';
}

/** `se` is the name of a kind of error and, after a colon, its clusters or its lags. The default follows from the time. */
export function errorsOf({ se, secondCluster, time, unit }: Model): {
  kind: string;
  cluster?: string;
  secondCluster?: string;
  lags?: number;
} {
  const text = se ?? (unit !== undefined ? `cluster:${unit}` : time !== undefined ? 'newey-west' : 'classical');
  const [, kind = '', rest] = /^([^:]*)(?::(.*))?$/s.exec(text) as (string | undefined)[];
  if (rest === undefined) return { kind };
  return kind === 'newey-west' && /^\d+$/.test(rest)
    ? { kind, lags: Number(rest) }
    : { kind, cluster: rest, secondCluster };
}

/** Gives a model the errors that its kind has by default. */
export const ownErrors: Patch = { se: null, secondCluster: null };
