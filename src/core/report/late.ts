import type { HeldOut } from './fit';
import type { Report } from './report';

export const lateParts = ['terms', 'importance', 'heldOut'] as const;
export type LatePart = (typeof lateParts)[number];

/** What is added to a report after its coefficients are shown. */
export interface Late extends Partial<Pick<Report, 'terms' | 'importance' | 'notices'>> {
  heldOut?: HeldOut;
}

export function withLate(report: Report, { heldOut, notices = [], ...rest }: Late): Report {
  const statistics = heldOut && report.statistics ? { ...report.statistics, heldOut } : report.statistics;
  return { ...report, ...rest, statistics, notices: [...report.notices, ...notices] };
}
