import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { formatCount, plural } from '../../src/core/base/wording';
import {
  effectSentence,
  effectTable,
  elasticitySentence,
  meansTable,
  whenNarrow,
} from '../../src/core/report/effect-wording';
import type { EffectChoice, EffectView } from '../../src/core/report/effects';
import { nameAsRead } from '../../src/core/report/lagged';
import type { Report } from '../../src/core/report/report';
import type { Focus } from '../../src/protocol/panel';
import { Checkbox, Dropdown } from '../controls';
import { Awaited } from '../controls/awaited';
import { Grid } from '../controls/grid';
import { useKept } from '../controls/kept';
import { NumberField } from '../controls/number-field';
import { FixButtons } from '../findings/box';
import { edit, host, useAnswer } from '../host';
import { Chart, Legend } from '../plots/chart';
import { effectCurves, effectMeans, mostDrawnLevels, seriesOf } from '../plots/effect-plots';
import { FigureChart } from '../plots/figure';
import { WhatIfRow } from './what-if';

const mostColumns = 500;
const mostRows = 200;
/** With more levels, the table starts with the comparisons against the reference. */
const mostPaired = 6;

export function Effects({ report, focus }: { report: Report; focus: Focus }): VNode {
  const [choice, setChoice] = useKept<EffectChoice>('effect', {});
  const choose = (change: EffectChoice): void => setChoice({ ...choice, ...change });
  useLayoutEffect(() => void (focus.column !== undefined && choose({ of: focus.column })), [focus]);
  const { effectNames: columns = [], allClasses, horizon } = report.fit ?? {};
  const of = columns.find((name) => name === choice.of) ?? columns[0];
  const others = columns.filter((name) => name !== of).slice(0, mostColumns);
  return (
    <>
      <p class="row effect-choices">
        <Dropdown
          label="Effect of"
          value={of}
          choices={[...new Set([...columns.slice(0, mostColumns), of])].map((value) => ({ value, label: value }))}
          onChange={(name) => choose({ of: name })}
        />
        {others.length > 0 && (
          <Dropdown
            label="Split by"
            value={others.find((name) => name === choice.by)}
            choices={[
              { value: undefined, label: 'not split' },
              ...others.map((value) => ({ value, label: `by ${value}` })),
            ]}
            onChange={(by) => choose({ by })}
          />
        )}
        {horizon !== undefined && (
          <span class="row">
            lasting past{' '}
            <NumberField label="Horizon" value={horizon} most={Infinity} onChange={(time) => edit({ horizon: time })} />
          </span>
        )}
        {allClasses && (
          <Dropdown
            label="On the class"
            value={allClasses.find((name) => name === choice.class) ?? allClasses[0]}
            choices={allClasses.map((value) => ({ value, label: `on ${value}` }))}
            onChange={(own) => choose({ class: own })}
          />
        )}
      </p>
      <Awaited asked={useAnswer(report, 'effect', choice)}>
        {(view) => <OneEffect view={view} report={report} />}
      </Awaited>
      <WhatIfRow report={report} />
    </>
  );
}

function OneEffect({ view, report }: { view: EffectView; report: Report }): VNode {
  const { effect, scale, notices } = view;
  const sentence = effectSentence(effect, scale, report);
  const remarks = [
    notices.length > 0 ? notices.map(({ message }) => message) : (effect.reason ?? []),
    elasticitySentence(effect, report) ?? [],
  ].flat();
  return (
    <>
      <p class="verdict" role="status">
        {sentence}
      </p>
      {remarks
        .filter((remark) => !sentence.includes(remark))
        .map((remark) => (
          <p key={remark} class="muted">
            {remark}
          </p>
        ))}
      <FixButtons fixes={notices.flatMap(({ fixes = [] }) => fixes)} />
      {view.stacked ? <FigureChart figure={view.stacked} /> : <EffectPlot view={view} report={report} />}
      <Differences effect={effect} scale={scale} />
      {effect.means && <Grid label="Means" rows={meansTable(effect, scale).slice(0, mostRows + 1)} />}
    </>
  );
}

export function EffectPlot({ view, report }: { view: EffectView; report: Report }): VNode | null {
  const { effect, curves } = view;
  const figures = effect.means ?? curves?.flatMap(({ points }) => points) ?? [];
  if (figures.every(({ estimate }) => estimate === null)) return null;
  const name = nameAsRead(report, effect.column);
  const groups = seriesOf(view);
  const levels = new Set(effect.means?.map(({ level }) => level)).size;
  return (
    <Chart
      title={curves ? `Average prediction along ${name}` : `Adjusted means by ${name}`}
      data={view}
      draw={curves ? effectCurves : effectMeans}
    >
      {effect.by !== undefined && (
        <Legend names={groups.map((within, at) => (at ? '' : `${effect.by}: `) + String(within))} />
      )}
      {(view.splitCount ?? 0) > groups.length && (
        <span class="muted">
          The first {groups.length} of {plural(view.splitCount ?? 0, 'level')}; the table has all.
        </span>
      )}
      {levels > mostDrawnLevels && (
        <span class="muted">
          The {mostDrawnLevels} most extreme of {plural(levels, 'level')}.
        </span>
      )}
    </Chart>
  );
}

function Differences({ effect, scale }: Pick<EffectView, 'effect' | 'scale'>): VNode | null {
  const [showsAll, setShowsAll] = useState(false);
  const { contrasts, means = [], reference, shortened } = effect;
  const hasMany = !shortened && new Set(means.map(({ level }) => level)).size > mostPaired;
  const chosen = hasMany && !showsAll ? contrasts?.filter(({ levels }) => levels.includes(reference ?? '')) : contrasts;
  const [headings, ...rows] = effectTable({ ...effect, contrasts: chosen?.slice(0, mostRows) }, scale);
  if (rows.length === 0) return null;
  const choice = { of: effect.column, by: effect.by, class: effect.class };
  return (
    <>
      <Grid label="Differences" rows={[headings, ...rows]} classOf={(_, column) => whenNarrow(headings, column)} />
      <p class="row small">
        {hasMany && (
          <Checkbox checked={showsAll} onChange={setShowsAll}>
            All pairs
          </Checkbox>
        )}
        {(chosen?.length ?? 0) > mostRows && (
          <span class="muted">
            The first {mostRows} of {formatCount(chosen?.length ?? 0)}; an export has all.
          </span>
        )}
        <button class="link" onClick={() => void host.handOnEffect(choice, true)}>
          Copy the table
        </button>
        <button class="link" onClick={() => void host.handOnEffect(choice, false)}>
          Export the table
        </button>
      </p>
    </>
  );
}
