import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { formatCount, plural } from '../../src/core/base/wording';
import type { Model } from '../../src/core/model/model';
import { byClarity, coefficientRows, columnName, isLong, zerosOf } from '../../src/core/report/coefficient-rows';
import { whatMatters } from '../../src/core/report/headline';
import type { Report } from '../../src/core/report/report';
import { Filter } from '../controls/fields';
import { Link } from '../controls/layout';
import { rowAfterKey, Track, useVirtualAxis } from '../controls/virtual';
import { edit, useAnswer } from '../host';
import { goTo, useKept, withMember } from '../shown';
import { coefficientCells, coefficientHeight, figureColumns } from './coefficient-cells';
import { FitDetails } from './fit-details';

export function Coefficients({ report, model }: { report: Report; model: Model }): VNode {
  const { coefficients = [], importance = [], fit } = report;
  const [filter, setFilter] = useKept('coefficient filter', '');
  const [selectedName, select] = useKept<string | undefined>('coefficient', undefined);
  const [isInOrder, setInOrder] = useKept('formula order', false);
  const [showsZeros, setShowsZeros] = useKept('zeros', false);
  const [unfolded, setUnfolded] = useKept<string[]>('unfolded', []);
  const isFolded = isLong(report) && !isInOrder;
  const zeros = zerosOf(report);
  const hidesZeros = zeros > 0 && !showsZeros;
  const rows = useMemo(
    () => coefficientRows(report, { filter, isFolded, unfolded, hidesZeros }),
    [report, filter, isFolded, unfolded, hidesZeros],
  );
  const stops = useMemo(() => rows.filter((row) => row.kind === 'coefficient'), [rows]);
  const chosen = stops.find(({ coefficient }) => coefficient.name === selectedName);
  const leading = report.design?.groups.find(({ sources }) => sources.includes(importance.at(0)?.name ?? sources[0]));
  const clearest = stops
    .filter(({ column }) => leading && column >= leading.start && column < leading.start + leading.count)
    .sort((a, b) => byClarity(a.coefficient, b.coefficient));
  const selected = chosen ?? clearest.at(0) ?? stops.at(0);
  const { answer } = useAnswer(report, 'meaning', selected?.column ?? 0);
  const overview = !chosen && (fit?.notes.coefficients ?? (isFolded && whatMatters(report)));
  const meaning = overview ? { text: overview, effectOf: importance.at(0)?.name } : selected && answer;
  const column = meaning?.effectOf;
  const scroller = useRef<HTMLDivElement>(null);
  const axis = useVirtualAxis(scroller, 'y', rows.length, coefficientHeight, coefficientHeight, 'coefficients');
  const hasErrors = useMemo(() => coefficients.some(({ stdError }) => stdError !== null), [report]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const next = selected && rowAfterKey(event.key, stops.indexOf(selected), stops.length, axis.items.length - 2);
    if (next === undefined) return;
    event.preventDefault();
    select(stops[next].coefficient.name);
    axis.reveal(next === 0 ? 0 : rows.indexOf(stops[next]));
  };
  const headings = [
    ['', 'name'],
    [rows.some((row) => 'share' in row && row.share !== undefined) ? 'share' : '', 'share'],
    ['estimate', ''],
    ...figureColumns(report, hasErrors),
    ['', 'bar spare'],
    ['VIF', 'wide'],
  ] as const;
  const rowAt = (index: number): VNode => {
    const row = rows[index];
    const onClick = (): void => {
      if (row.kind === 'coefficient') select(row.coefficient.name);
      if (row.kind === 'term') setUnfolded(withMember(unfolded, row.label, !unfolded.includes(row.label)));
    };
    return (
      <div
        key={index}
        id={row.kind === 'coefficient' ? `coefficient-${row.column}` : undefined}
        role="row"
        class={`coefficient is-${row.kind}`}
        style={{ top: `${axis.place(index)}px` }}
        aria-rowindex={index + 2}
        aria-selected={row === selected}
        aria-expanded={row.kind === 'term' && isFolded ? row.folded === undefined : undefined}
        onClick={onClick}
      >
        {coefficientCells(row, report, hasErrors)}
      </div>
    );
  };
  const placeholder = `Filter ${formatCount(coefficients.length)} coefficients`;
  const order = isInOrder ? 'By share' : 'Formula order';
  const zeroSwitch = `${showsZeros ? 'Hide' : 'Show'} ${plural(zeros, 'zero')}`;
  const omittable = chosen?.isNested && columnName(chosen.coefficient);
  return (
    <>
      <p class="meaning" aria-live="polite">
        {meaning?.text}{' '}
        {column !== undefined && (
          <Link aria-label={`See the effect of ${column}`} onClick={() => goTo({ tab: 'effects', column })}>
            See Effects
          </Link>
        )}
      </p>
      {(isLong(report) || zeros > 0 || filter !== '') && (
        <div class="row small">
          <Filter of="coefficients" placeholder={placeholder} value={filter} onInput={setFilter} />
          {isLong(report) && <Link onClick={() => setInOrder(!isInOrder)}>{order}</Link>}
          {zeros > 0 && <Link onClick={() => setShowsZeros(!showsZeros)}>{zeroSwitch}</Link>}
        </div>
      )}
      <div
        ref={scroller}
        class={`scroller coefficients ${hasErrors ? 'with-errors' : ''} ${fit?.labels.ratio ? 'with-ratio' : ''}`}
        role="grid"
        aria-label="Coefficients"
        aria-rowcount={rows.length + 1}
        aria-activedescendant={selected && `coefficient-${selected.column}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <Track rows={axis}>
          <div role="row" class="coefficient heading">
            {headings.map(([title, kind]) => (
              <span role="columnheader" class={kind}>
                {title}
              </span>
            ))}
          </div>
          {axis.items.map(rowAt)}
        </Track>
      </div>
      {omittable && (
        <Link class="small" onClick={() => edit({ omit: [...(model.omit ?? []), omittable] })}>
          Omit {omittable} from the design
        </Link>
      )}
      <FitDetails report={report} model={model} />
    </>
  );
}
