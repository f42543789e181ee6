import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { viewFormula } from '../src/core/edits/formula-view';
import { codingOf } from '../src/core/model/options';
import { describeFilter, fitTitle } from '../src/core/report/headline';
import { shownColumns } from '../src/core/report/report';
import type { Focus, PanelState, TabName } from '../src/protocol/panel';
import { Button } from './controls';
import { Section, Tabs } from './controls/layout';
import { ErrorBox } from './findings/box';
import { Findings } from './findings/findings';
import { LeftOut } from './findings/left-out';
import { Header, ProgressBar } from './header';
import { dismissRemark, editor, host, restoredView, type Shown, useShown } from './host';
import { Columns } from './model/columns';
import { FormulaBox } from './model/formula-box';
import { codingTitles, Options } from './model/options';
import { describeReading, Reading } from './model/reading';
import { Rows } from './model/rows';
import { plotsOfReport } from './plots/for-report';
import { Coefficients } from './tabs/coefficients';
import { Compare } from './tabs/compare';
import { Dependencies } from './tabs/dependencies';
import { DesignMatrix } from './tabs/design-matrix';
import { Effects } from './tabs/effects';
import { EncodingsTab } from './tabs/encodings';
import { Plots } from './tabs/plots';

const tabTitles: Record<TabName, string> = {
  coefficients: 'Coefficients',
  effects: 'Effects',
  design: 'Design matrix',
  dependencies: 'Dependencies',
  encodings: 'Encodings',
  plots: 'Plots',
  compare: 'Compare',
};

export function App(): VNode | null {
  const shown = useShown(plotsOfReport);
  return shown.state ? (
    <Panel {...shown} state={shown.state} report={shown.state.hasReport ? shown.report : undefined} />
  ) : null;
}

function Panel({
  state,
  report,
  table,
  offer,
  progress,
  remark,
  focus: requested,
}: Shown & { state: PanelState }): VNode {
  const { model, error, isBusy } = state;
  const [focus, setFocus] = useState<Focus>({ tab: restoredView.tab ?? 'coefficients' });
  const [open, setOpen] = useState(restoredView.open ?? []);
  const [showsLeftOut, setShowsLeftOut] = useState(false);
  const toggleLeftOut = (): void => setShowsLeftOut(!showsLeftOut);
  const results = useRef<HTMLDivElement>(null);
  const { tab } = focus;
  const goTo = (place: Focus): void => {
    setFocus(place);
    requestAnimationFrame(
      () => (results.current?.getBoundingClientRect().top ?? 0) > innerHeight / 2 && results.current?.scrollIntoView(),
    );
  };
  useEffect(
    () => void editor.setState({ version: 1, uri: state.uri, tab, open, unread: restoredView.unread }),
    [tab, open],
  );
  useEffect(() => requested && goTo(requested), [requested]);
  useEffect(() => void (error?.code === 'no-target' && setOpen([...open, 'Columns'])), [error?.code]);

  const view = useMemo(
    () => table && offer && viewFormula(model, table, report, offer.functions),
    [model, table, report],
  );
  const section = (title: string): { title: string; isOpen: boolean; onToggle: () => void } => ({
    title,
    isOpen: open.includes(title),
    onToggle: () => setOpen(open.includes(title) ? open.filter((other) => other !== title) : [...open, title]),
  });
  const showSetting = (title: string): void => setOpen([...new Set([...open, title])]);
  const used = new Set(
    [view?.terms?.terms ?? [], view?.terms?.absorbed ?? [], view?.terms?.random?.map(({ group }) => group) ?? []]
      .flat(2)
      .flatMap(({ sources }) => sources),
  );
  const vocabulary = { columns: table?.columns ?? [], functions: offer?.functions ?? [] };
  const whereError = error?.isInWhere && open.includes('Rows') ? error : undefined;
  const tabs = (Object.keys(tabTitles) as TabName[]).map((name) => ({
    name,
    title: tabTitles[name],
    count: name === 'dependencies' ? report?.dependencies.length : undefined,
  }));
  return (
    <main aria-busy={isBusy}>
      <Header state={state} report={report} onLeftOut={toggleLeftOut} />
      <FormulaBox
        field="formula"
        formula={model.formula ?? ''}
        vocabulary={vocabulary}
        fault={isBusy || error?.isInWhere ? undefined : error?.span}
      />
      {error && !whereError && <ErrorBox error={error} hasReport={!!report} onSetting={showSetting} />}
      {table && view && offer && (
        <>
          <Section
            {...section('Columns')}
            hint={
              view.terms
                ? `${view.terms.target.label} from ${used.size} of ${shownColumns(table).length - view.terms.target.sources.length} columns`
                : 'choose a target'
            }
          >
            <Columns offer={offer} model={model} table={table} report={report} view={view} />
          </Section>
          <Section
            {...section('Options')}
            hint={report ? `${fitTitle(report)} · ${codingTitles[codingOf(report.model)].toLowerCase()}` : ''}
          >
            <Options offer={offer} model={model} table={table} report={report} view={view} />
          </Section>
        </>
      )}
      <div class="paired-sections">
        <Section {...section('Rows')} hint={describeFilter(model) ?? 'all'}>
          <Rows model={model} view={view} vocabulary={vocabulary} error={whereError} />
        </Section>
        <Section {...section('File')} hint={table ? describeReading(table) : ''}>
          <Reading model={model} stored={table?.stored} />
        </Section>
      </div>
      <Findings
        dependencies={error ? [] : report?.dependencies}
        notices={[
          ...new Map(
            [...(error ? [] : (report?.notices ?? [])), ...state.notices].map((each) => [each.message, each]),
          ).values(),
        ]}
        onSetting={showSetting}
        onLeftOut={toggleLeftOut}
        onExplain={(dependency) => goTo({ tab: 'dependencies', dependency })}
      />
      {showsLeftOut && report && <LeftOut report={report} onClose={toggleLeftOut} />}
      {(report ?? tab === 'dependencies') && (
        <div ref={results} class="results">
          <Tabs tabs={tabs} selected={tab} onSelect={(name) => setFocus({ tab: name })} />
          <div
            role="tabpanel"
            aria-label={tabTitles[tab]}
            class={error ? 'outdated' : isBusy ? 'refitting' : undefined}
          >
            {tab === 'coefficients' && report && (
              <Coefficients report={report} model={model} onEffect={(column) => goTo({ tab: 'effects', column })} />
            )}
            {tab === 'effects' && report && <Effects report={report} focus={focus} />}
            {tab === 'design' && report?.design && (
              <DesignMatrix report={report} design={report.design} focus={focus} />
            )}
            {tab === 'dependencies' && (
              <Dependencies report={report} scanned={state.scanned} focus={focus} onFocus={goTo} />
            )}
            {tab === 'encodings' && report && <EncodingsTab report={report} />}
            {tab === 'plots' && report && <Plots report={report} />}
            {tab === 'compare' && report && (
              <Compare report={report} current={error ? undefined : model} pinned={state.pinned} />
            )}
          </div>
        </div>
      )}
      {remark?.model === JSON.stringify(model) && !isBusy && (
        <div class="remark-bar row" role="status">
          <span>{remark.text}</span>
          <Button onClick={() => void host.undo()}>Undo</Button>
          <button class="link" onClick={dismissRemark}>
            Close
          </button>
        </div>
      )}
      {(isBusy || progress) && <ProgressBar progress={progress} />}
    </main>
  );
}
