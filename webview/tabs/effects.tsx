import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { formatCount } from '../../src/core/base/wording';
import * as wording from '../../src/core/report/effect-wording';
import type { EffectChoice, EffectView } from '../../src/core/report/effects';
import type { Report } from '../../src/core/report/report';
import type { Focus } from '../../src/protocol/panel';
import { Checkbox } from '../controls';
import { NamePicker, NumberField } from '../controls/fields';
import { Awaited, Grid, Link, Remarks } from '../controls/layout';
import { Ways } from '../findings/box';
import { edit, host, useAnswer } from '../host';
import { EffectPlot } from '../plots/effect-plot';
import { figureChart } from '../plots/figure';
import { useKept } from '../shown';
import { WhatIfRow } from './what-if';

const mostRows = 200;
/** With more levels, the table starts with the comparisons against the reference. */
const mostPaired = 6;

export function Effects({ report, focus }: { report: Report; focus: Focus }): VNode {
  const [choice, setChoice] = useKept<EffectChoice>('effect', {});
  const choose = (key: keyof EffectChoice) => (name: string | undefined) => setChoice({ ...choice, [key]: name });
  useLayoutEffect(() => void (focus.column !== undefined && choose('of')(focus.column)), [focus]);
  const { effectNames: columns = [], allClasses = [], horizon } = report.fit ?? {};
  const of = columns.find((name) => name === choice.of) ?? columns[0];
  const others = columns.filter((name) => name !== of);
  const by = others.find((name) => name === choice.by);
  const on = allClasses.find((name) => name === choice.class) ?? allClasses.at(0);
  return (
    <>
      <p class="row choices">
        <NamePicker label="Effect of" value={of} names={columns} onChange={choose('of')} />
        {others.length > 0 && (
          <NamePicker label="Split by" value={by} none="not split" names={others} lead="by" onChange={choose('by')} />
        )}
        {horizon !== undefined && (
          <span class="row">
            lasting past{' '}
            <NumberField label="Horizon" value={horizon} most={Infinity} onChange={(time) => edit({ horizon: time })} />
          </span>
        )}
        {on && <NamePicker label="On the class" value={on} names={allClasses} lead="on" onChange={choose('class')} />}
      </p>
      <Awaited asked={useAnswer(report, 'effect', choice)}>{(view) => oneEffect(view, report)}</Awaited>
      <WhatIfRow report={report} />
    </>
  );
}

function oneEffect(view: EffectView, report: Report): VNode {
  const { effect, scale, notices } = view;
  const sentence = wording.effectSentence(effect, scale, report);
  const reasons = notices.length > 0 ? notices.map(({ message }) => message) : [effect.reason];
  const remarks = [...reasons, wording.elasticitySentence(effect, report)];
  return (
    <>
      <p class="verdict strong" role="status">
        {sentence}
      </p>
      <Remarks of={remarks.filter((remark = '') => !sentence.includes(remark))} />
      <Ways fixes={notices.flatMap(({ fixes = [] }) => fixes)} />
      {view.stacked ? figureChart(view.stacked) : <EffectPlot view={view} report={report} />}
      <Differences {...view} />
      {effect.means && <Grid label="Means" rows={wording.meansTable(effect, scale).slice(0, mostRows + 1)} />}
    </>
  );
}

function Differences({ effect, scale }: EffectView): VNode | null {
  const [showsAll, setShowsAll] = useState(false);
  const { contrasts, means = [], reference, shortened } = effect;
  const hasMany = !shortened && new Set(means.map(({ level }) => level)).size > mostPaired;
  const chosen = hasMany && !showsAll ? contrasts?.filter(({ levels }) => levels.includes(reference ?? '')) : contrasts;
  const rows = wording.effectTable({ ...effect, contrasts: chosen?.slice(0, mostRows) }, scale);
  if (rows.length < 2) return null;
  const choice = { of: effect.column, by: effect.by, class: effect.class };
  const count = chosen?.length ?? 0;
  return (
    <>
      <Grid label="Differences" rows={rows} classOf={(_, column) => wording.whenNarrow(rows[0], column)} />
      <p class="row small">
        {hasMany && <Checkbox label="All pairs" value={showsAll} onChange={setShowsAll} />}
        {count > mostRows && (
          <span class="muted">{`The first ${mostRows} of ${formatCount(count)}; an export has all.`}</span>
        )}
        <Link onClick={() => void host.run('exportEffect', choice, true)}>Copy the table</Link>
        <Link onClick={() => void host.run('exportEffect', choice, false)}>Export the table</Link>
      </p>
    </>
  );
}
