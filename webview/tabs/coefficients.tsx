import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { formatCount, formatNumber, formatPValue } from '../../src/core/base/wording';
import type { Coefficient } from '../../src/core/report/fit';
import type { Report } from '../../src/core/report/report';
import { TextField } from '../controls';
import { itemsOf, rowAfterKey, useVirtualAxis } from '../controls/virtual';
import { edit, useAnswer } from '../host';
import { coefficientRows, type CoefficientRow } from './coefficient-rows';
import { FitDetails } from './fit-details';
import { narrowNumber } from './narrow-number';

const rowHeight = 24;

export function Coefficients({ report, omitted = [] }: { report: Report; omitted?: string[] }): VNode {
  const { coefficients = [], model } = report;
  const [filter, setFilter] = useState('');
  const [selectedName, select] = useState<string>();
  const rows = useMemo(() => coefficientRows(report, filter), [report, filter]);
  const stops = useMemo(
    () => rows.flatMap((row, index) => (row.kind === 'coefficient' ? { ...row, index } : [])),
    [rows],
  );
  const selected =
    stops.find(({ coefficient }) => coefficient.name === selectedName) ??
    stops.find(({ column }) => column > 0) ??
    stops.at(0);
  const { answer: meaning } = useAnswer(report, 'meaning', selected?.column ?? 0);
  const scroller = useRef<HTMLDivElement>(null);
  const axis = useVirtualAxis(scroller, 'y', rows.length, rowHeight, rowHeight);
  const hasErrors = useMemo(() => coefficients.some(({ stdError }) => stdError !== null), [report]);
  const { ratio, coefficientTest = '', termTest = '' } = report.fit?.labels ?? {};

  const onKeyDown = (event: KeyboardEvent): void => {
    const next = selected && rowAfterKey(event, stops.indexOf(selected), stops.length, axis.count - 2);
    if (next === undefined) return;
    event.preventDefault();
    select(stops[next].coefficient.name);
    axis.reveal(next === 0 ? 0 : stops[next].index);
  };
  const headings = [
    ['', 'name'],
    ['estimate', ''],
    ...(ratio ? [[ratio, '']] : []),
    ...(hasErrors
      ? [
          ['std error', ''],
          [coefficientTest, ratio ? 'wide' : ''],
          ['p', ''],
          ['95% interval', 'wide'],
        ]
      : []),
    ['', 'bar'],
    ['VIF', 'wide'],
  ];
  return (
    <>
      <p class="meaning" aria-live="polite">
        {typeof meaning === 'string' && selected ? meaning : ''}
      </p>
      {coefficients.length > 30 && (
        <TextField
          label="Filter coefficients"
          placeholder={`Filter ${formatCount(coefficients.length)} coefficients`}
          value={filter}
          onInput={setFilter}
        />
      )}
      <div
        ref={scroller}
        class={`scroller coefficients ${hasErrors ? 'with-errors' : ''} ${ratio ? 'with-ratio' : ''}`}
        role="grid"
        aria-label="Coefficients"
        aria-rowcount={rows.length + 1}
        aria-activedescendant={selected && `coefficient-${selected.column}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${axis.track}px` }}>
          <div class="viewport" style={{ height: `${axis.viewport}px` }}>
            <div role="row" class="coefficient heading">
              {headings.map(([title, kind], index) => (
                <span key={index} role="columnheader" class={kind}>
                  {title}
                </span>
              ))}
            </div>
            {itemsOf(axis).map((index) => {
              const row = rows[index];
              const isCoefficient = row.kind === 'coefficient';
              return (
                <div
                  key={index}
                  id={isCoefficient ? `coefficient-${row.column}` : undefined}
                  role="row"
                  class={`coefficient is-${row.kind}`}
                  style={{ top: `${axis.place(index)}px` }}
                  aria-rowindex={index + 2}
                  aria-selected={index === selected?.index}
                  onClick={() => isCoefficient && select(row.coefficient.name)}
                >
                  <Cells
                    row={row}
                    hasErrors={hasErrors}
                    hasRatio={!!ratio}
                    termTest={termTest}
                    isSum={model.coding === 'sum'}
                  />
                </div>
              );
            })}
          </div>
        </div>
      </div>
      {selected?.isNested && (
        <button class="link small" onClick={() => edit({ omit: [...omitted, selected.coefficient.name] })}>
          Omit {selected.coefficient.name} from the design
        </button>
      )}
      <FitDetails report={report} />
    </>
  );
}

function Cells({
  row,
  hasErrors,
  hasRatio,
  termTest,
  isSum,
}: {
  row: CoefficientRow;
  hasErrors: boolean;
  hasRatio: boolean;
  termTest: string;
  isSum: boolean;
}): VNode {
  const cell = (text: string, kind?: string): VNode => (
    <span role="gridcell" class={kind} title={text}>
      {text}
    </span>
  );
  if (row.kind === 'reference')
    return (
      <>
        {cell(row.label, 'name nested')}
        {cell(isSum ? 'left out: minus the sum of the others' : 'reference', 'remark')}
      </>
    );
  if (row.kind === 'term') {
    const { df = 0, statistic = null, pValue = null, vif = null } = row.test ?? {};
    const facts = [
      statistic === null
        ? `${formatCount(df)} df`
        : `${termTest}(${df}) ${formatNumber(statistic, 3)}, p ${formatPValue(pValue)}`,
      vif !== null && `GVIF ${formatNumber(vif, 3)}`,
    ];
    return (
      <>
        {cell(row.label, 'name')}
        {cell(facts.filter(Boolean).join(' · '), 'remark')}
      </>
    );
  }
  const { name, estimate, estimable, unbounded, ratio, stdError, statistic, pValue, low, high } = row.coefficient;
  const doubt = unbounded ? 'unbounded' : estimable ? undefined : 'undetermined';
  return (
    <>
      <span role="rowheader" class={`name ${row.isNested ? 'nested' : ''}`} title={name} aria-label={name}>
        {row.label}
      </span>
      {cell(narrowNumber(estimate, 4), doubt && 'doubtful')}
      {doubt ? (
        cell(doubt, 'remark doubt')
      ) : (
        <>
          {hasRatio && cell(narrowNumber(ratio, 3))}
          {hasErrors && [
            cell(narrowNumber(stdError, 3)),
            cell(
              statistic === null
                ? '–'
                : statistic.toFixed(Math.abs(statistic) < 10 ? 2 : Math.abs(statistic) < 100 ? 1 : 0),
              hasRatio ? 'wide' : undefined,
            ),
            cell(formatPValue(pValue)),
            cell(`${narrowNumber(low, 3)} to ${narrowNumber(high, 3)}`, 'wide'),
          ]}
          <IntervalBar coefficient={row.coefficient} reach={row.reach} />
          {cell(row.test ? formatNumber(row.test.vif, 3) : '', 'wide')}
        </>
      )}
    </>
  );
}

function IntervalBar({
  coefficient: { estimate, low, high },
  reach,
}: {
  coefficient: Coefficient;
  reach: number;
}): VNode {
  const at = (value: number): string => `${50 + (44 * value) / (reach || 1)}%`;
  const label = low === null ? undefined : `95% interval ${formatNumber(low)} to ${formatNumber(high)}`;
  return (
    <span role="gridcell" class="bar" title={label} aria-label={label}>
      <svg
        width="100%"
        height={rowHeight}
        aria-hidden="true"
        class={low !== null && high !== null && low * high <= 0 ? 'spans-zero' : undefined}
      >
        <line class="zero" x1="50%" x2="50%" y1="0" y2={rowHeight} />
        <line class="interval" x1={at(low ?? 0)} x2={at(high ?? estimate)} y1="12" y2="12" />
        <circle cx={at(estimate)} cy="12" r="2.5" />
      </svg>
    </span>
  );
}
