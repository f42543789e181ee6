import { formatCount } from '../../core/base/wording';
import { effectSentence, effectTable, formatEffect } from '../../core/report/effect-wording';
import type { Effect, EffectScale } from '../../core/report/effects';
import { describeFilter, fitTitle, headline } from '../../core/report/headline';
import type { Report } from '../../core/report/report';
import { alignColumns } from '../terminal';

const mostRows = 200;

export function effectsText(report: Report, scale: EffectScale): string[] {
  const { effects = [], model, table } = report;
  const sections = effects.flatMap((effect) => {
    const isDate = table.columns.some(({ name, type }) => name === effect.column && type === 'date');
    const tables = [meansTable(effect, scale), effectTable(effect, scale)].filter(({ length }) => length > 1);
    return [
      '',
      `${effect.name}: ${effectSentence(effect, scale, isDate)}`,
      ...tables.flatMap((rows) => [
        '',
        ...alignColumns(rows.slice(0, mostRows + 1)).map((line) => `  ${line}`),
        ...(rows.length > mostRows + 1
          ? [`  and ${formatCount(rows.length - mostRows - 1)} more. --json lists all.`]
          : []),
      ]),
    ];
  });
  return [
    `${fitTitle(report)}: ${[model.formula, describeFilter(model) ?? []].flat().join(', ')}`,
    headline(report),
    ...sections,
  ];
}

function meansTable({ means = [] }: Effect, scale: EffectScale): string[][] {
  const hasErrors = means.some(({ stdError }) => stdError !== null);
  const spell = (value: number | null): string => formatEffect(value, scale, 4);
  return [
    ['', scale.isProbability ? 'adjusted mean, %' : 'adjusted mean', 'std error', '95% interval'],
    ...means.map(({ name, estimate, stdError, low, high }) => [
      name,
      spell(estimate),
      formatEffect(stdError, scale),
      low === null ? '–' : `${spell(low)} to ${spell(high)}`,
    ]),
  ].map((cells) => cells.slice(0, hasErrors ? 4 : 2));
}
