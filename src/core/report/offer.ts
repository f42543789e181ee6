import type { Signature } from '../formula/scope';

/** What the panel can offer for a model. It comes from the core's tables, so that a new entry needs no line in a view. */
export interface Offer {
  functions: Signature[];
  families: { name: string; title: string; isLeastSquares: boolean }[];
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
