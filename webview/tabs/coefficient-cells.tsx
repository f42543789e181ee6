import type { VNode } from 'preact';
import { formatCount, formatNumber, formatPValue, formatRatio, plural } from '../../src/core/base/wording';
import type { CoefficientRow } from '../../src/core/report/coefficient-rows';
import type { Coefficient } from '../../src/core/report/fit';
import { doubtAbout, formatShare } from '../../src/core/report/headline';
import type { Report } from '../../src/core/report/report';
import { edit } from '../host';
import { narrowNumber } from './narrow-number';

export const coefficientHeight = 24;

export function CoefficientCells({
  row,
  report,
  hasErrors,
}: {
  row: CoefficientRow;
  report: Report;
  hasErrors: boolean;
}): VNode {
  const { termTest, ratio: ratioName } = report.fit?.labels ?? {};
  const hasRatio = !!ratioName;
  const cell = (text: string, kind?: string): VNode => (
    <span role="gridcell" class={kind} title={text}>
      {text}
    </span>
  );
  if (row.kind === 'class')
    return (
      <>
        {cell(row.label, 'name')}
        {cell(
          row.isReference
            ? 'reference class'
            : report.fit?.referenceClass === undefined
              ? ''
              : `against ${report.fit.referenceClass}`,
          'remark',
        )}
      </>
    );
  if (row.kind === 'reference')
    return (
      <>
        {cell(row.label, 'name nested')}
        {cell(row.isSumCoded ? 'left out: minus the sum of the others' : 'reference', 'remark')}
      </>
    );
  if (row.kind === 'omitted')
    return (
      <>
        {cell(row.label, 'name nested')}
        <span role="gridcell" class="remark">
          omitted{' '}
          <button
            class="link"
            aria-label={`Restore ${row.name}`}
            onClick={() => edit({ omit: report.model.omit?.filter((name) => name !== row.name) })}
          >
            Restore
          </button>
        </span>
      </>
    );
  const share = (
    <span role="gridcell" class="share" title="Its column's share of what the model explains">
      {row.share !== undefined && (
        <>
          <svg width="100%" height="3" aria-hidden="true">
            <rect width={`${(100 * row.share) / (report.importance?.[0].share ?? 1)}%`} height="3" />
          </svg>
          {formatShare(row.share)}
        </>
      )}
    </span>
  );
  if (row.kind === 'term') {
    const { df = 0, statistic = null, pValue = null, vif = null } = row.test ?? {};
    const facts =
      row.folded !== undefined
        ? [plural(row.folded, 'column'), pValue !== null && `p ${formatPValue(pValue)}`]
        : [
            !row.test
              ? row.isTested && 'testing…'
              : statistic === null
                ? `${formatCount(df)} df`
                : `${termTest}(${df}) ${formatNumber(statistic, 3)}, p ${formatPValue(pValue)}`,
            vif !== null && `GVIF ${formatNumber(vif, 3)}`,
          ];
    return (
      <>
        <span role="gridcell" class="name" title={row.label}>
          {row.folded === undefined ? row.label : <button class="link">▸ {row.label}</button>}
        </span>
        {share}
        {cell(facts.filter(Boolean).join(' · '), 'remark')}
      </>
    );
  }
  const { name, estimate, ratio, stdError, statistic, pValue, low, high, ratioLow, ratioHigh } = row.coefficient;
  const ends = hasRatio ? [ratioLow, ratioHigh] : [low, high];
  const doubt = doubtAbout(row.coefficient, report);
  return (
    <>
      <span
        role="rowheader"
        class={`name ${row.isNested ? 'nested' : ''} ${row.label.includes(' × ') ? 'crossed' : ''}`}
        title={name}
        aria-label={name}
      >
        {row.label.replace(' × ', '\n× ')}
      </span>
      {share}
      {cell(narrowNumber(estimate, 4), doubt && 'doubtful')}
      {doubt ? (
        cell(doubt, 'remark doubt')
      ) : (
        <>
          {hasRatio && cell(nearOne(ratio))}
          {hasErrors && [
            cell(narrowNumber(stdError, 3), 'spare'),
            cell(
              statistic === null
                ? '–'
                : statistic.toFixed(Math.abs(statistic) < 10 ? 2 : Math.abs(statistic) < 100 ? 1 : 0),
              'wide',
            ),
            cell(formatPValue(pValue)),
            cell(
              low === null ? '–' : ends.map((end) => (hasRatio ? nearOne(end) : narrowNumber(end, 3))).join(' to '),
              'wide',
            ),
          ]}
          <IntervalBar coefficient={row.coefficient} reach={row.reach} hasErrors={hasErrors} />
          {cell(row.test ? formatNumber(row.test.vif, 3) : '', 'wide')}
        </>
      )}
    </>
  );
}

function IntervalBar({
  coefficient: { estimate, low, high, ratioLow, ratioHigh },
  reach,
  hasErrors,
}: {
  coefficient: Coefficient;
  reach: number;
  hasErrors: boolean;
}): VNode {
  const at = (value: number): string => `${50 + (44 * value) / (reach || 1)}%`;
  const ofRatio =
    ratioLow === undefined ? '' : `; of the ratio, ${formatNumber(ratioLow)} to ${formatNumber(ratioHigh)}`;
  const label = low === null ? undefined : `95% interval ${formatNumber(low)} to ${formatNumber(high)}${ofRatio}`;
  return (
    <span role="gridcell" class="bar spare" title={label} aria-label={label}>
      <svg
        width="100%"
        height={coefficientHeight}
        aria-hidden="true"
        class={low !== null && high !== null && low * high <= 0 ? 'spans-zero' : undefined}
      >
        <line class="zero" x1="50%" x2="50%" y1="0" y2={coefficientHeight} />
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
