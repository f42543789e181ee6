import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { isRefusal } from '../../src/core/base/refusal';
import { formatCount, plural } from '../../src/core/base/wording';
import type { Model } from '../../src/core/model/model';
import { coefficientRows, columnName, isLong } from '../../src/core/report/coefficient-rows';
import { whatMatters } from '../../src/core/report/headline';
import type { Report } from '../../src/core/report/report';
import { TextField } from '../controls';
import { useKept } from '../controls/kept';
import { itemsOf, rowAfterKey, useVirtualAxis } from '../controls/virtual';
import { edit, useAnswer } from '../host';
import { CoefficientCells, coefficientHeight } from './coefficient-cells';
import { FitDetails } from './fit-details';

export function Coefficients({
  report,
  model,
  onEffect,
}: {
  report: Report;
  model: Model;
  onEffect: (column: string) => void;
}): VNode {
  const { coefficients = [], importance = [], fit } = report;
  const [filter, setFilter] = useKept('coefficient filter', '');
  const [selectedName, select] = useKept<string | undefined>('coefficient', undefined);
  const [isInOrder, setInOrder] = useKept('formula order', false);
  const [showsZeros, setShowsZeros] = useKept('zeros', false);
  const [unfolded, setUnfolded] = useKept<string[]>('unfolded', []);
  const isFolded = isLong(report) && !isInOrder;
  const zeros = fit?.selects ? coefficients.filter(({ estimate }) => estimate === 0).length : 0;
  const hidesZeros = zeros > 0 && !showsZeros;
  const rows = useMemo(
    () => coefficientRows(report, { filter, isFolded, unfolded, hidesZeros }),
    [report, filter, isFolded, unfolded, hidesZeros],
  );
  const toggle = (term: string): void =>
    setUnfolded(unfolded.includes(term) ? unfolded.filter((each) => each !== term) : [...unfolded, term]);
  const stops = useMemo(
    () => rows.flatMap((row, index) => (row.kind === 'coefficient' ? { ...row, index } : [])),
    [rows],
  );
  const chosen = stops.find(({ coefficient }) => coefficient.name === selectedName);
  const leading = report.design?.groups.find(({ sources }) => sources.includes(importance.at(0)?.name ?? sources[0]));
  const clearest = stops
    .filter(({ column }) => leading && column >= leading.start && column < leading.start + leading.count)
    .sort(
      (a, b) =>
        Math.abs(b.coefficient.statistic ?? b.coefficient.estimate) -
        Math.abs(a.coefficient.statistic ?? a.coefficient.estimate),
    );
  const selected = chosen ?? clearest.at(0) ?? stops.at(0);
  const { answer } = useAnswer(report, 'meaning', selected?.column ?? 0);
  const meaning = (selected && !isRefusal(answer) && answer) || { text: '' };
  const overview = !chosen && (fit?.notes.coefficients ?? (isFolded && whatMatters(report)));
  const { text, effectOf } = overview ? { text: overview, effectOf: importance.at(0)?.name } : meaning;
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
    [rows.some((row) => 'share' in row && row.share !== undefined) ? 'share' : '', 'share'],
    ['estimate', ''],
    ...(ratio ? [[ratio, '']] : []),
    ...(hasErrors
      ? [
          ['std error', 'spare'],
          [coefficientTest, 'wide'],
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
        {text}{' '}
        {effectOf !== undefined && (
          <button class="link" aria-label={`See the effect of ${effectOf}`} onClick={() => onEffect(effectOf)}>
            See Effects
          </button>
        )}
      </p>
      {(isLong(report) || zeros > 0 || filter !== '') && (
        <p class="row small table-tools">
          <TextField
            label="Filter coefficients"
            placeholder={`Filter ${formatCount(coefficients.length)} coefficients`}
            value={filter}
            onInput={setFilter}
          />
          {isLong(report) && (
            <button class="link" onClick={() => setInOrder(!isInOrder)}>
              {isInOrder ? 'By share' : 'Formula order'}
            </button>
          )}
          {zeros > 0 && (
            <button class="link" onClick={() => setShowsZeros(!showsZeros)}>
              {showsZeros ? 'Hide' : 'Show'} {plural(zeros, 'zero')}
            </button>
          )}
        </p>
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
                  aria-expanded={row.kind === 'term' && isFolded ? row.folded === undefined : undefined}
                  onClick={() =>
                    isCoefficient ? select(row.coefficient.name) : row.kind === 'term' && toggle(row.label)
                  }
                >
                  <CoefficientCells row={row} report={report} hasErrors={hasErrors} />
                </div>
              );
            })}
          </div>
        </div>
      </div>
      {chosen?.isNested && (
        <button
          class="link small"
          onClick={() => edit({ omit: [...(model.omit ?? []), columnName(chosen.coefficient)] })}
        >
          Omit {columnName(chosen.coefficient)} from the design
        </button>
      )}
      <FitDetails report={report} model={model} />
    </>
  );
}
