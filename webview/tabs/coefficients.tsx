import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isRefusal } from '../../src/core/base/refusal';
import { formatCount } from '../../src/core/base/wording';
import type { TermTest } from '../../src/core/report/fit';
import type { Report } from '../../src/core/report/report';
import { TextField } from '../controls';
import { itemsOf, rowAfterKey, useVirtualAxis } from '../controls/virtual';
import { edit, host, useAnswer } from '../host';
import { CoefficientCells, coefficientHeight } from './coefficient-cells';
import { coefficientRows, columnName } from './coefficient-rows';
import { FitDetails } from './fit-details';

export function Coefficients({ report, onEffect }: { report: Report; onEffect: (column: string) => void }): VNode {
  const { coefficients = [], model } = report;
  const [filter, setFilter] = useState('');
  const [selectedName, select] = useState<string>();
  const [terms, setTerms] = useState(report.terms);
  const rows = useMemo(
    () => coefficientRows({ ...report, terms: report.terms ?? terms }, filter),
    [report, terms, filter],
  );
  const stops = useMemo(
    () => rows.flatMap((row, index) => (row.kind === 'coefficient' ? { ...row, index } : [])),
    [rows],
  );
  const selected =
    stops.find(({ coefficient }) => coefficient.name === selectedName) ??
    stops.find(({ column }) => column > 0 || !report.design?.hasIntercept) ??
    stops.at(0);
  const { answer } = useAnswer(report, 'meaning', selected?.column ?? 0);
  const { text = '', effectOf } = (selected && !isRefusal(answer) && answer) || {};
  // After the meaning has been asked for, since the engine answers in turn.
  useEffect(() => {
    let isCurrent = true;
    if (!report.terms)
      void host
        .ask('termTests', [])
        .then((answer) => isCurrent && Array.isArray(answer) && setTerms(answer as TermTest[]));
    return () => {
      isCurrent = false;
      setTerms(undefined);
    };
  }, [report]);
  const scroller = useRef<HTMLDivElement>(null);
  const axis = useVirtualAxis(scroller, 'y', rows.length, coefficientHeight, coefficientHeight, 'coefficients');
  const hasErrors = useMemo(() => coefficients.some(({ stdError }) => stdError !== null), [report]);
  const { ratio, coefficientTest = '' } = report.fit?.labels ?? {};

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
          ['std error', 'spare'],
          [coefficientTest, ratio ? 'wide' : 'spare'],
          ['p', ''],
          [ratio ? '95% interval of the ratio' : '95% interval', 'wide'],
        ]
      : []),
    ['', 'bar spare'],
    ['VIF', 'wide'],
  ];
  return (
    <>
      <p class="meaning" aria-live="polite">
        {(selectedName === undefined && report.fit?.notes.coefficients) || (
          <>
            {text}{' '}
            {effectOf !== undefined && (
              <button class="link" aria-label={`See the effect of ${effectOf}`} onClick={() => onEffect(effectOf)}>
                See Effects
              </button>
            )}
          </>
        )}
      </p>
      {(coefficients.length > 30 || filter !== '') && (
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
                  <CoefficientCells row={row} report={report} hasErrors={hasErrors} />
                </div>
              );
            })}
          </div>
        </div>
      </div>
      {selected?.isNested && (
        <button
          class="link small"
          onClick={() => edit({ omit: [...(model.omit ?? []), columnName(selected.coefficient)] })}
        >
          Omit {columnName(selected.coefficient)} from the design
        </button>
      )}
      <FitDetails report={report} terms={report.terms ?? terms} />
    </>
  );
}
