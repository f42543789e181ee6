import type { WaysOut } from './refusal';

/** `grave` says that the numbers cannot be taken at face value. */
export type Severity = 'grave' | 'warning' | 'information';

/** What a notice is about. */
export type Subject = 'fit' | 'rows' | 'cells' | 'file' | 'design' | 'prediction';

/** Every notice, those that matter most first. */
const catalogue = {
  'perfect-fit': ['grave', 'fit'],
  separation: ['grave', 'fit'],
  'not-converged': ['grave', 'fit'],
  'not-unique': ['grave', 'fit'],
  overdispersion: ['grave', 'fit'],
  'missing-code': ['grave', 'cells'],
  'row-names': ['grave', 'file'],
  'other-reading': ['grave', 'cells'],
  'ambiguous-number': ['grave', 'cells'],
  'ambiguous-date': ['grave', 'cells'],
  'line-changed': ['grave', 'rows'],
  'errors-withheld': ['warning', 'fit'],
  'possible-leak': ['warning', 'design'],
  'small-groups': ['warning', 'fit'],
  'few-clusters': ['warning', 'fit'],
  'ragged-rows': ['warning', 'rows'],
  'rows-dropped': ['warning', 'rows'],
  'unusable-model-file': ['warning', 'file'],
  'unreadable-state': ['warning', 'file'],
  'no-header': ['warning', 'file'],
  'undecodable-text': ['warning', 'file'],
  'quoted-rows': ['warning', 'rows'],
  'total-row': ['warning', 'rows'],
  'short-rows': ['warning', 'rows'],
  'unreadable-cells': ['warning', 'cells'],
  'mostly-numbers': ['warning', 'cells'],
  'mixed-units': ['warning', 'cells'],
  'two-digit-year': ['warning', 'cells'],
  'missing-token': ['warning', 'cells'],
  'multi-valued': ['warning', 'cells'],
  'level-dropped': ['warning', 'design'],
  'similar-levels': ['warning', 'cells'],
  identifier: ['warning', 'design'],
  'single-level': ['warning', 'design'],
  'level-lost': ['warning', 'design'],
  'near-dependency': ['warning', 'design'],
  'scan-skipped': ['warning', 'design'],
  'unseen-level': ['warning', 'prediction'],
  'not-estimable': ['warning', 'prediction'],
  'outside-data': ['warning', 'prediction'],
  'beyond-knots': ['warning', 'prediction'],
  'set-by-penalty': ['warning', 'prediction'],
  'penalized-drop': ['information', 'design'],
  'no-overdispersion': ['information', 'fit'],
  'unequal-scales': ['information', 'fit'],
  'many-levels': ['information', 'prediction'],
  'unconnected-groups': ['information', 'design'],
  'df-bounded': ['information', 'fit'],
  'settled-levels': ['information', 'rows'],
  'lone-levels': ['information', 'design'],
  'rare-level': ['information', 'design'],
  'left-out': ['information', 'design'],
  'tick-box': ['information', 'cells'],
  'number-suffix': ['information', 'cells'],
  'commented-header': ['information', 'file'],
  'aligned-columns': ['information', 'file'],
  'skipped-lines': ['information', 'file'],
  'duplicate-header': ['information', 'file'],
} as const satisfies Record<string, [Severity, Subject]>;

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
  /** It is about cells that were read as missing. */
  makesGaps?: true;
  /** It follows from the choice that Fullrank recommends, so there is nothing to mend. */
  isExpected?: true;
}

export function severityOf({ code, isExpected }: Notice): Severity {
  return isExpected ? 'information' : catalogue[code][0];
}

export function subjectOf({ code }: Notice): Subject {
  return catalogue[code][1];
}

export function byImportance(notices: Notice[]): Notice[] {
  const order = Object.keys(catalogue);
  return notices.toSorted((a, b) => order.indexOf(a.code) - order.indexOf(b.code));
}
