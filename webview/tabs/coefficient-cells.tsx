import type { ComponentChildren, VNode } from 'preact';
import { formatCount, formatNumber, formatPValue, formatRatio, plural } from '../../src/core/base/wording';
import type { CoefficientRow } from '../../src/core/report/coefficient-rows';
import type { Coefficient } from '../../src/core/report/fit';
import { doubtAbout, formatShare } from '../../src/core/report/headline';
import type { Report } from '../../src/core/report/report';
import { Link } from '../controls/layout';
import { edit } from '../host';
import { narrowNumber } from './narrow-number';

export const coefficientHeight = 24;

/** A column between the estimate and the bar. Its class says whether a narrow panel does without it. */
type Column = [heading: string, kind: '' | 'spare' | 'wide', spell: (coefficient: Coefficient) => string];

export function figureColumns({ fit }: Report, hasErrors: boolean): Column[] {
  const { ratio, coefficientTest = '' } = fit?.labels ?? {};
  const interval = ({ low, high, ratioLow, ratioHigh }: Coefficient): string => {
    const ends = ratio ? [ratioLow, ratioHigh].map(nearOne) : [low, high].map((end) => narrowNumber(end, 3));
    return low === null ? '–' : ends.join(' to ');
  };
  const decimals = (size: number): number => (size < 10 ? 2 : size < 100 ? 1 : 0);
  const ofRatio: Column[] = ratio ? [[ratio, '', (each) => nearOne(each.ratio)]] : [];
  const ofErrors: Column[] = [
    ['std error', 'spare', ({ stdError }) => narrowNumber(stdError, 3)],
    [coefficientTest, 'wide', ({ statistic }) => statistic?.toFixed(decimals(Math.abs(statistic))) ?? '–'],
    ['p', '', ({ pValue }) => formatPValue(pValue)],
    [ratio ? '95% interval of the ratio' : '95% interval', 'wide', interval],
  ];
  return hasErrors ? [...ofRatio, ...ofErrors] : ofRatio;
}

function cell(content: ComponentChildren, kind?: string, title = content): VNode {
  return (
    <span role="gridcell" class={kind} title={typeof title === 'string' ? title : undefined}>
      {content}
    </span>
  );
}

export function coefficientCells(row: CoefficientRow, report: Report, hasErrors: boolean): ComponentChildren {
  const { fit, model } = report;
  const nested = cell(row.label, 'name nested');
  if (row.kind === 'class') {
    const against = fit?.referenceClass === undefined ? '' : `against ${fit.referenceClass}`;
    return [cell(row.label, 'name'), cell(row.isReference ? 'reference class' : against, 'remark')];
  }
  if (row.kind === 'reference')
    return [nested, cell(row.isSumCoded ? 'left out: minus the sum of the others' : 'reference', 'remark')];
  if (row.kind === 'omitted') {
    const omit = model.omit?.filter((name) => name !== row.name);
    const restore = (
      <Link aria-label={`Restore ${row.name}`} onClick={() => edit({ omit })}>
        Restore
      </Link>
    );
    return [nested, cell(['omitted ', restore], 'remark')];
  }
  const share = shareCell(row.share, report);
  if (row.kind === 'term') {
    const name = row.folded === undefined ? row.label : <Link>▸ {row.label}</Link>;
    return [cell(name, 'name', row.label), share, cell(termFacts(row, report).filter(Boolean).join(' · '), 'remark')];
  }
  const { coefficient, label, isNested, test, reach } = row;
  const doubt = doubtAbout(coefficient, report);
  const kind = `name ${isNested ? 'nested' : ''} ${label.includes(' × ') ? 'crossed' : ''}`;
  const leading = [
    <span role="rowheader" class={kind} title={coefficient.name} aria-label={coefficient.name}>
      {label.replace(' × ', '\n× ')}
    </span>,
    share,
    cell(narrowNumber(coefficient.estimate, 4), doubt && 'doubtful'),
  ];
  if (doubt) return [leading, cell(doubt, 'remark doubt')];
  const figures = figureColumns(report, hasErrors).map(([, own, spell]) => cell(spell(coefficient), own));
  const vif = cell(test ? formatNumber(test.vif, 3) : '', 'wide');
  return [leading, figures, intervalBar(coefficient, reach, hasErrors), vif];
}

function shareCell(share: number | undefined, { importance = [] }: Report): VNode {
  if (share === undefined) return cell(null);
  const bar = (
    <svg width="100%" height="3" aria-hidden="true">
      <rect width={`${(100 * share) / importance[0].share}%`} height="3" />
    </svg>
  );
  return cell([bar, formatShare(share)], 'share', "Its column's share of what the model explains");
}

function termFacts({ test, folded, isTested }: CoefficientRow & { kind: 'term' }, { fit }: Report): (string | false)[] {
  const { df = 0, statistic = null, pValue = null, vif = null } = test ?? {};
  const p = `p ${formatPValue(pValue)}`;
  if (folded !== undefined) return [plural(folded, 'column'), pValue !== null && p];
  if (!test) return [isTested && 'testing…'];
  const tested = `${fit?.labels.termTest}(${df}) ${formatNumber(statistic, 3)}, ${p}`;
  return [statistic === null ? `${formatCount(df)} df` : tested, vif !== null && `GVIF ${formatNumber(vif, 3)}`];
}

function intervalBar(
  { estimate, low, high, ratioLow, ratioHigh }: Coefficient,
  reach: number,
  hasErrors: boolean,
): VNode {
  const at = (value: number): string => `${50 + (44 * value) / (reach || 1)}%`;
  const ofRatio =
    ratioLow === undefined ? '' : `; of the ratio, ${formatNumber(ratioLow)} to ${formatNumber(ratioHigh)}`;
  const label = low === null ? undefined : `95% interval ${formatNumber(low)} to ${formatNumber(high)}${ofRatio}`;
  const spansZero = low !== null && high !== null && low * high <= 0;
  return (
    <span role="gridcell" class="bar spare" title={label} aria-label={label}>
      <svg width="100%" height={coefficientHeight} aria-hidden="true" class={spansZero ? 'spans-zero' : undefined}>
        <line stroke="var(--line)" x1="50%" x2="50%" y1="0" y2={coefficientHeight} />
        {/* Among intervals, a stem from zero would pass for one. */}
        <line class="interval" x1={at(low ?? (hasErrors ? estimate : 0))} x2={at(high ?? estimate)} y1="12" y2="12" />
        <circle cx={at(estimate)} cy="12" r="2.5" />
      </svg>
    </span>
  );
}

function nearOne(ratio: number | null | undefined): string {
  return Math.abs(Number(ratio) - 1) < 0.1 ? formatRatio(ratio, 2) : narrowNumber(ratio, 3);
}
