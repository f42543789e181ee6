/** The target against the predictors, for a number and a factor that the user can choose. */
export interface DataPlots {
  target: string;
  /** The predictors to choose from, and those chosen. */
  numbers: string[];
  factors: string[];
  number?: string;
  factor?: string;
  /** Where each class has a probability: the one that is drawn. */
  class?: string;
  /** The axes whose values are days since 1970-01-01. */
  dates: { x: boolean; y: boolean };
  levelCount: number;
  boxes: Box[];
  facets: Facet[];
}

export interface Box {
  level: string;
  count: number;
  mean: number;
  /** The whiskers reach the last values within 1.5 times the box's length. */
  quartiles: [low: number, first: number, median: number, third: number, high: number];
  /** The most extreme of the values beyond them. */
  outliers: { line: number; value: number }[];
}

export interface Facet {
  level: string;
  count: number;
  points: { line: number; x: number; y: number }[];
  /** The model's prediction, with the other columns as in a typical row of this facet. */
  curve: { x: number; y: number }[];
}

export interface ResidualPoint {
  line: number;
  fitted: number;
  /** y − μ for least squares, otherwise the Pearson residual. */
  residual: number;
  /** Null where the leverage is 1 or the fit is perfect. */
  standardized: number | null;
  /** The normal quantile of its rank among all rows. */
  theoretical: number | null;
  /** Absent under a penalty. */
  leverage?: number;
  cook?: number | null;
}

export interface ResidualPlots {
  rows: number;
  points: ResidualPoint[];
  /** Whether the model takes them to be normal. */
  areNormal?: boolean;
}

export type PlotChoice = Pick<DataPlots, 'number' | 'factor' | 'class'>;

/** A plot that the core describes, so that a new one needs no code in a view. */
export interface Figure {
  title: string;
  note?: string;
  /** With `names`, an x is a place among them. */
  x: { label: string; isDate?: boolean; names?: string[] };
  y: { label: string };
  /** Those with a name have a legend, and those of one `colour` belong together. */
  series: Series[];
  /** Lines for orientation. */
  rules?: { x?: number; y?: number; isDiagonal?: true };
}

export interface Series {
  name?: string;
  colour: number;
  mark: 'dots' | 'line' | 'steps' | 'dashed-steps' | 'stems' | 'bars';
  points: { x: number; y: number; low?: number | null; high?: number | null; line?: number; label?: string }[];
}
