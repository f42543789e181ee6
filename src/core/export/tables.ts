import { effectRows } from '../report/effect-wording';
import type { Effect } from '../report/effects';
import type { Report } from '../report/report';
import { toCsv } from './csv';

const ratioFields = ['ratio', 'ratioLow', 'ratioHigh'] as const;

export function coefficientCsv({ coefficients = [], fit }: Report): string {
  const fields = ['name', 'estimate', 'stdError', 'statistic', 'pValue', 'low', 'high'] as const;
  const ratios = fit?.labels.ratio ? ratioFields : [];
  const rows = coefficients.map((coefficient) => [
    ...fields.map((field) => coefficient[field]),
    String(coefficient.estimable && !coefficient.unbounded),
    ...ratios.map((field) => coefficient[field] ?? null),
  ]);
  return toCsv([[...fields, 'estimable', ...ratios], ...rows]);
}

export function effectCsv(effect: Effect): string {
  const fields = ['name', 'estimate', 'stdError', 'low', 'high', 'pValue', 'adjustedPValue', ...ratioFields] as const;
  return toCsv([[...fields], ...effectRows(effect).map((row) => fields.map((field) => row[field] ?? null))]);
}
