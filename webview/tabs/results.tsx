import type { VNode } from 'preact';
import { capitalized } from '../../src/core/base/wording';
import type { Report } from '../../src/core/report/report';
import { type Focus, type PanelState, type TabName, tabNames } from '../../src/protocol/panel';
import { show } from '../shown';
import { Coefficients } from './coefficients';
import { Compare } from './compare';
import { Dependencies } from './dependencies';
import { DesignMatrix } from './design-matrix';
import { Effects } from './effects';
import { EncodingsTab } from './encodings';
import { Plots } from './plots';

const titleOf = (tab: TabName): string => (tab === 'design' ? 'Design matrix' : capitalized(tab));

/** The tabs, and the one that is chosen. */
export function Results({ state, report, focus }: { state: PanelState; report?: Report; focus: Focus }): VNode {
  const { model, error, isBusy, pinned, scanned } = state;
  const { tab } = focus;
  const onKeyDown = (event: KeyboardEvent): void => {
    const { length } = tabNames;
    const at = tabNames.indexOf(tab);
    const next = { ArrowRight: at + 1, ArrowLeft: at + length - 1, Home: 0, End: length - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    show({ focus: { tab: tabNames[next % length] } });
    ((event.currentTarget as HTMLElement).children[next % length] as HTMLElement).focus();
  };
  const count = report?.dependencies.length ?? 0;
  return (
    <div class="results">
      <div class="tabs" role="tablist" onKeyDown={onKeyDown}>
        {tabNames.map((name) => (
          <button
            role="tab"
            aria-label={titleOf(name)}
            aria-selected={name === tab}
            tabIndex={name === tab ? 0 : -1}
            onClick={() => show({ focus: { tab: name } })}
          >
            {capitalized(name)}
            {name === 'design' && <span class="spare-word"> matrix</span>}
            {name === 'dependencies' && count > 0 && <span class="badge">{count}</span>}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-label={titleOf(tab)} class={error ? 'outdated' : isBusy ? 'refitting' : undefined}>
        {tab === 'coefficients' && report && <Coefficients report={report} model={model} />}
        {tab === 'effects' && report && <Effects report={report} focus={focus} />}
        {tab === 'design' && report?.design && <DesignMatrix report={report} design={report.design} focus={focus} />}
        {tab === 'dependencies' && <Dependencies report={report} scanned={scanned} focus={focus} />}
        {tab === 'encodings' && report && <EncodingsTab report={report} />}
        {tab === 'plots' && report && <Plots report={report} />}
        {tab === 'compare' && report && <Compare report={report} current={error ? undefined : model} pinned={pinned} />}
      </div>
    </div>
  );
}
