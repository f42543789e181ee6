// When the solvers stop. Gains and losses are shares of the objective, and moves are on the scale of the predictor.

export const tolerances = {
  /** A change in a sum over rows that may be rounding alone. A step may raise the objective by this much. */
  rounding: 1e-11,
  /** Newton's method squares its error at each step, so after such a gain nothing is left that a double could hold. */
  newtonGain: 1e-17,
  /** Where quasi-Newton steps hand over: so far within `newtonGain` that Newton's method needs one Gram matrix only. */
  handOverGain: 2e-18,
  /** Iterative refinement of least squares ends here, at about the square of what a residual can resolve. */
  refinementGain: 1e-22,
  /** A gain above this share of the one before shows linear convergence, as under separation. */
  slowGain: 0.05,
  /** The largest move of any row in a fit that has converged. */
  settledMove: 1e-7,
  /** A row that moves by less stands still, when it comes to telling which rows run off to infinity. */
  leastMove: 1e-4,
  /** An estimate whose variance has grown by this factor on the way to the maximum runs off to infinity. */
  lostInformation: 1e4,
  /** A pivot under this share of its diagonal is rounding, and its direction is held still. */
  flatPivot: 1e-14,
  /** The same where a fold may have taken all of a column's rows, and its pivot is what is left of a difference. */
  emptyPivot: 1e-10,
  /** Step halving gives up here. */
  shortestStep: 1e-30,
  /** Gradient descent ends when the squared scaled gradient falls to this. */
  descentGradient: 1e-26,
  /** How closely the normal equation and gradient descent must match the exact coefficients for theirs to be shown. */
  normalEquationAgreement: 1e-7,
  descentAgreement: 1e-6,
  /** A residual sum of squares under this share of the total is rounding: the square of a relative error of 1e-8. */
  perfectFit: 1e-16,
} as const;
