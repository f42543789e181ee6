import type { WaysOut } from './refusal';

/** `grave` says that the numbers cannot be taken at face value. */
export type Severity = 'grave' | 'warning' | 'information';

/** Every notice, those that matter most first. */
const catalogue = {
  'unusable-model-file': 'grave',
  'perfect-fit': 'grave',
  separation: 'grave',
  'not-converged': 'grave',
  'not-unique': 'grave',
  overdispersion: 'grave',
  'missing-code': 'grave',
  'row-names': 'grave',
  'other-reading': 'grave',
  'ambiguous-number': 'grave',
  'ambiguous-date': 'grave',
  'line-changed': 'grave',
  'repeated-units': 'warning',
  'serial-correlation': 'warning',
  'influential-row': 'warning',
  'unequal-variance': 'warning',
  'sampling-weights': 'warning',
  'errors-withheld': 'warning',
  'possible-leak': 'warning',
  'small-groups': 'warning',
  'few-clusters': 'warning',

  'hazards-not-proportional': 'warning',
  'odds-not-proportional': 'warning',
  'few-groups': 'warning',
  'extreme-correlation': 'warning',
  'constant-slope': 'warning',
  'first-rows': 'warning',
  'ragged-rows': 'warning',
  'rows-dropped': 'warning',

  'unreadable-state': 'warning',
  'no-header': 'warning',
  'undecodable-text': 'warning',
  'quoted-rows': 'warning',
  'total-row': 'warning',
  'short-rows': 'warning',
  'unreadable-cells': 'warning',
  'mostly-numbers': 'warning',
  'mixed-units': 'warning',
  'second-table': 'warning',
  'mostly-dates': 'warning',
  'other-unit': 'warning',
  'unseen-class': 'warning',
  'two-digit-year': 'warning',
  'missing-token': 'warning',
  'multi-valued': 'warning',
  'none-set': 'warning',
  'level-dropped': 'warning',
  'similar-levels': 'warning',
  identifier: 'warning',
  'single-level': 'warning',
  'level-lost': 'warning',
  'near-dependency': 'warning',
  'scan-skipped': 'warning',
  'unseen-level': 'warning',
  'not-estimable': 'warning',
  'outside-data': 'warning',
  'beyond-knots': 'warning',
  'set-by-penalty': 'warning',
  overfit: 'warning',
  'skewed-target': 'information',
  'ordered-classes': 'information',
  'no-group-variance': 'information',
  'new-group': 'information',
  'penalized-drop': 'information',
  'no-overdispersion': 'information',
  'unequal-scales': 'information',
  'no-interaction': 'information',
  'many-levels': 'information',
  'unconnected-groups': 'information',
  'df-bounded': 'information',
  'settled-levels': 'information',
  'lone-levels': 'information',
  'rare-level': 'information',
  'left-out': 'information',
  'other-sheets': 'information',
  'nested-columns': 'information',
  'leading-zeros': 'information',
  'period-labels': 'information',
  'tick-box': 'information',
  'number-suffix': 'information',
  'commented-header': 'information',
  'aligned-columns': 'information',
  'skipped-lines': 'information',
  'duplicate-header': 'information',
} as const satisfies Record<string, Severity>;

export type NoticeCode = keyof typeof catalogue;

/** Something the user should know about a result that was still produced. */
export interface Notice extends WaysOut {
  code: NoticeCode;
  message: string;
  /** The columns of the file that it is about. */
  sources: string[];
  count?: number;
  /** The first lines of the file that it is about, counted from 1. */
  lines?: number[];
  /** Nothing in the file settles how to read these columns. A model that uses one is refused, with the fixes as answers. */
  asks?: string[];
  /** It is about cells that were read as missing. */
  makesGaps?: true;
  /** It follows from the choice that Fullrank recommends, so there is nothing to mend. */
  isExpected?: true;
}

export function severityOf({ code, isExpected }: Notice): Severity {
  return isExpected ? 'information' : catalogue[code];
}

export function byImportance(notices: Notice[]): Notice[] {
  const order = Object.keys(catalogue);
  return notices.toSorted((a, b) => order.indexOf(a.code) - order.indexOf(b.code));
}
