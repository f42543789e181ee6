import type { WaysOut } from './refusal';

/** `grave` says that the numbers cannot be taken at face value. */
export type Severity = 'grave' | 'warning' | 'information';

/** Every notice, those that matter most first, with its page of the manual. */
export const catalogue = {
  'unusable-model-file': ['grave', 'editor'],
  'perfect-fit': ['grave', 'guide/new-rows'],
  separation: ['grave', 'models'],
  'not-converged': ['grave', 'models'],
  'not-unique': ['grave', 'guide/drop-a-level'],
  overdispersion: ['grave', 'errors'],
  'missing-code': ['grave', 'files'],
  'row-names': ['grave', 'files'],
  'other-reading': ['grave', 'command-line'],
  'ambiguous-number': ['grave', 'files'],
  'ambiguous-date': ['grave', 'files'],
  'line-changed': ['grave', 'formulas'],
  'repeated-units': ['warning', 'errors'],
  'serial-correlation': ['warning', 'guide/time'],
  'influential-row': ['warning', 'errors'],
  'unequal-variance': ['warning', 'errors'],
  'sampling-weights': ['warning', 'errors'],
  'errors-withheld': ['warning', 'errors'],
  'possible-leak': ['warning', 'guide/new-rows'],
  'small-groups': ['warning', 'groups'],
  'few-clusters': ['warning', 'errors'],

  'hazards-not-proportional': ['warning', 'models'],
  'odds-not-proportional': ['warning', 'models'],
  'few-groups': ['warning', 'groups'],
  'extreme-correlation': ['warning', 'groups'],
  'constant-slope': ['warning', 'groups'],
  'first-rows': ['warning', 'files'],
  'ragged-rows': ['warning', 'files'],
  'rows-dropped': ['warning', 'formulas'],

  'unreadable-state': ['warning', 'editor'],
  'no-header': ['warning', 'files'],
  'undecodable-text': ['warning', 'files'],
  'quoted-rows': ['warning', 'files'],
  'total-row': ['warning', 'files'],
  'short-rows': ['warning', 'files'],
  'unreadable-cells': ['warning', 'files'],
  'mostly-numbers': ['warning', 'files'],
  'mixed-units': ['warning', 'files'],
  'second-table': ['warning', 'files'],
  'mostly-dates': ['warning', 'files'],
  'other-unit': ['warning', 'command-line'],
  'unseen-class': ['warning', 'command-line'],
  'two-digit-year': ['warning', 'files'],
  'missing-token': ['warning', 'files'],
  'multi-valued': ['warning', 'files'],
  'none-set': ['warning', 'files'],
  'level-dropped': ['warning', 'guide/drop-a-level'],
  'similar-levels': ['warning', 'files'],
  identifier: ['warning', 'guide/new-rows'],
  'single-level': ['warning', 'guide/singular'],
  'level-lost': ['warning', 'formulas'],
  'near-dependency': ['warning', 'dependencies'],
  'uncomputed-formulas': ['warning', 'files'],
  'scan-skipped': ['warning', 'dependencies'],
  'unseen-level': ['warning', 'command-line'],
  'not-estimable': ['warning', 'effects'],
  'outside-data': ['warning', 'command-line'],
  'beyond-knots': ['warning', 'formulas'],
  'set-by-penalty': ['warning', 'effects'],
  overfit: ['warning', 'guide/new-rows'],
  'skewed-target': ['information', 'guide/what-drives'],
  'ordered-classes': ['information', 'models'],
  'no-group-variance': ['information', 'groups'],
  'new-group': ['information', 'groups'],
  'penalized-drop': ['information', 'guide/drop-a-level'],
  'no-overdispersion': ['information', 'models'],
  'unequal-scales': ['information', 'models'],
  'no-interaction': ['information', 'guide/experiment'],
  'many-levels': ['information', 'effects'],
  'unconnected-groups': ['information', 'groups'],
  'df-bounded': ['information', 'groups'],
  'settled-levels': ['information', 'groups'],
  'lone-levels': ['information', 'groups'],
  'rare-level': ['information', 'guide/drop-a-level'],
  'left-out': ['information', 'editor'],
  'other-sheets': ['information', 'files'],
  'nested-columns': ['information', 'files'],
  'leading-zeros': ['information', 'files'],
  'period-labels': ['information', 'files'],
  'tick-box': ['information', 'files'],
  'number-suffix': ['information', 'files'],
  'commented-header': ['information', 'files'],
  'aligned-columns': ['information', 'files'],
  'skipped-lines': ['information', 'files'],
  'duplicate-header': ['information', 'files'],
} as const satisfies Record<string, [Severity, string]>;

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
  return isExpected ? 'information' : catalogue[code][0];
}

export function byImportance(notices: Notice[]): Notice[] {
  const order = Object.keys(catalogue);
  return notices.toSorted((a, b) => order.indexOf(a.code) - order.indexOf(b.code));
}

/** Of the manual, by its path in docs/ without the extension. */
export type Page = (typeof catalogue)[NoticeCode][1];
