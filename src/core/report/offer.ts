import type { Signature } from '../formula/scope';
import type { Model } from '../model/model';
import type { PenaltyKind } from '../model/options';

/** What the panel can offer for a model. It comes from the core's tables, so that a new entry needs no line in a view. */
export interface Offer {
  functions: Signature[];
  families: FamilyChoice[];
  errors: { name: string; title: string; isClustered?: true; whyNot?: string }[];
  /** Why the model cannot have a penalty, a solver, any errors or absorbed factors. */
  whyNot: Partial<Record<PenaltyKind | NonNullable<Model['solver']> | 'errors' | 'absorbing' | 'pooling', string>>;
  /** What the target would be of some trials, if it can be anything. */
  trials?: 'count' | 'share';
  /** Those of the target, if it is read as classes. */
  classes?: string[];
}

export interface FamilyChoice {
  name: string;
  title: string;
  purpose: string;
  /** The default first. */
  links: string[];
  whyNot?: string;
  takesTrials: boolean;
  /** Whether it suits the model's target. */
  suits: boolean;
}

/** A script that a model can be exported as. */
export interface ScriptChoice {
  name: string;
  title: string;
  /** The editor's id of its language. */
  language: string;
  /** Why it cannot express this model. */
  whyNot?: string;
}
