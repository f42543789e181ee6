import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { type FormulaView, viewFormula } from '../src/core/edits/formula-view';
import { codingOf } from '../src/core/model/options';
import { describeFilter, fitTitle } from '../src/core/report/headline';
import { shownColumns, type TableReport } from '../src/core/report/report';
import type { PanelState } from '../src/protocol/panel';
import { Button } from './controls';
import { Link, Section } from './controls/layout';
import { ErrorBox } from './findings/box';
import { Findings } from './findings/findings';
import { LeftOut } from './findings/left-out';
import { Header, ProgressBar } from './header';
import { connect, host } from './host';
import { Columns } from './model/columns';
import { FormulaBox } from './model/formula-box';
import { codingTitles, Options } from './model/options';
import { describeReading, Reading } from './model/reading';
import { Rows } from './model/rows';
import { plotsOfReport } from './plots/for-report';
import { editor, restoredView, show, type Shown, unfold, useShown } from './shown';
import { Results } from './tabs/results';

export function App(): VNode | undefined {
  const { state, report, ...rest } = useShown();
  useEffect(() => connect(plotsOfReport), []);
  return state && <Panel {...rest} state={state} report={state.hasReport ? report : undefined} />;
}

function Panel({ state, report, table, offer, progress, remark, ...place }: Shown & { state: PanelState }): VNode {
  const { uri, model, error, isBusy } = state;
  const { focus, open, listsLeftOut } = place;
  const { tab } = focus;
  useEffect(() => void editor.setState({ version: 1, uri, tab, open, unread: restoredView.unread }), [tab, open]);
  useEffect(() => void (error?.code === 'no-target' && unfold('Columns')), [error?.code]);
  const controls = useMemo(
    () => table && offer && { model, table, report, offer, view: viewFormula(model, table, report, offer.functions) },
    [model, table, report],
  );
  const vocabulary = { columns: table?.columns ?? [], functions: offer?.functions ?? [] };
  const whereError = error?.isInWhere && open.includes('Rows') ? error : undefined;
  const fault = isBusy || error?.isInWhere ? undefined : error?.span;
  const options = report && `${fitTitle(report)} · ${codingTitles[codingOf(report.model)].toLowerCase()}`;
  const { dependencies = [], notices = [] } = (!error && report) || {};
  return (
    <main aria-busy={isBusy}>
      <Header state={state} report={report} />
      <FormulaBox field="formula" model={model} vocabulary={vocabulary} fault={fault} />
      {error && !whereError && <ErrorBox error={error} hasReport={!!report} />}
      {controls && (
        <>
          <Section title="Columns" hint={describeColumns(controls.view, controls.table)}>
            <Columns {...controls} />
          </Section>
          <Section title="Options" hint={options}>
            <Options {...controls} />
          </Section>
        </>
      )}
      <div class="paired-sections">
        <Section title="Rows" hint={describeFilter(model) ?? 'all'}>
          <Rows model={model} view={controls?.view} vocabulary={vocabulary} error={whereError} />
        </Section>
        <Section title="File" hint={table && describeReading(table)}>
          <Reading model={model} stored={table?.stored} />
        </Section>
      </div>
      <Findings dependencies={dependencies} notices={[...notices, ...state.notices]} />
      {listsLeftOut && report && <LeftOut report={report} />}
      {(report ?? tab === 'dependencies') && <Results state={state} report={report} focus={focus} />}
      {remark?.model === JSON.stringify(model) && !isBusy && (
        <div class="remark-bar row" role="status">
          <span>{remark.text}</span>
          <Button onClick={() => host.step('undo')}>Undo</Button>
          <Link onClick={() => show({ remark: undefined })}>Close</Link>
        </div>
      )}
      {(isBusy || progress) && <ProgressBar {...progress} />}
    </main>
  );
}

function describeColumns({ terms: formula }: FormulaView, table: TableReport): string {
  if (!formula) return 'choose a target';
  const { target, terms, absorbed = [], random = [] } = formula;
  const atoms = [...terms, ...absorbed, ...random.map(({ group }) => group)].flat();
  const used = new Set(atoms.flatMap(({ sources }) => sources));
  return `${target.label} from ${used.size} of ${shownColumns(table).length - target.sources.length} columns`;
}
