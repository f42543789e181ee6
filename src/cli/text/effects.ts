import { formatCount } from '../../core/base/wording';
import { effectSentence, effectTable, elasticitySentence, meansTable } from '../../core/report/effect-wording';
import type { EffectScale } from '../../core/report/effects';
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
      ...[elasticitySentence(effect) ?? []].flat(),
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
