import { byImportance, severityOf, type Notice, type Severity } from '../base/notice';
import type { Patch } from '../model/patch';
import type { Dependency } from './dependency';

/** One thing to know before reading the numbers. */
export type Finding = { severity: Severity } & (
  | { dependency: Dependency }
  /** `causes` are about the cells that made its rows go. */
  | { notice: Notice; causes: Notice[] }
);

/** The findings, the one that matters most first. What Fullrank itself recommends is none, and notices about the same cells are one. */
export function rankFindings(dependencies: Dependency[], notices: Notice[]): Finding[] {
  const dropped = notices.find(({ code }) => code === 'rows-dropped');
  const causes = notices.filter(
    ({ makesGaps, sources }) => makesGaps && sources.every((name) => dropped?.sources.includes(name)),
  );
  const exact = notices
    .filter(({ code }) => code === 'perfect-fit' || code === 'separation')
    .flatMap(({ sources }) => sources);
  const isSaidAlready = ({ code, sources }: Notice): boolean =>
    code === 'possible-leak' && sources.every((name) => exact.includes(name));
  const findings: Finding[] = [
    ...dependencies
      .filter(({ isExpected }) => !isExpected)
      .map((dependency) => ({ severity: dependency.severity, dependency })),
    ...byImportance(notices)
      .filter((notice) => !notice.isExpected && !causes.includes(notice) && !isSaidAlready(notice))
      .map((notice) => ({ severity: severityOf(notice), notice, causes: notice === dropped ? causes : [] })),
  ];
  const order: Severity[] = ['grave', 'warning', 'information'];
  return findings.sort((a, b) => order.indexOf(a.severity) - order.indexOf(b.severity));
}

/** A stretch of the list of the rows that a model does not use. */
export interface LeftOutRows {
  total: number;
  start: number;
  rows: { line: number; reason: string }[];
}

export interface RowLeftOut {
  patch: Patch;
  /** Which coefficient moves most. */
  sentence: string;
}
