import type { VNode } from 'preact';
import { headlineParts } from '../src/core/report/headline';
import type { Report } from '../src/core/report/report';
import type { Progress } from '../src/protocol/engine';
import type { PanelCommand, PanelState } from '../src/protocol/panel';
import { Button } from './controls';
import { Link } from './controls/layout';
import { host } from './host';
import { toggleLeftOut } from './shown';

/** Each with its label, and the path of its icon. */
const commands: [PanelCommand, string, string][] = [
  ['saveModel', 'Save model', 'M2.5 2.5h9l2 2v9h-11zM5 2.5v3.5h5V2.5M4.5 13.5v-5h7v5'],
  ['predict', 'Predict on another CSV', 'M1.5 13 5 8.5l3 2L14 3m-4 0h4v4'],
  ['exportScript', 'Export script', 'M5 4.5 1.5 8 5 11.5m6-7L14.5 8 11 11.5M9.2 3 6.8 13'],
  ['copyMarkdown', 'Copy as Markdown', 'M5.5 5.5h8v8h-8zM3.5 10.5h-1v-8h8v1'],
  ['export', 'Export a report, the coefficients or the design', 'M2.5 9.5v4h11v-4M8 10.5v-8M5 5.5l3-3 3 3'],
];
const undoIcon = 'M5.5 3 2.5 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H6';
const redoIcon = 'm10.5 3 3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H10';

export function Header({ state, report }: { state: PanelState; report?: Report }): VNode {
  const [rows, ...others] = report ? headlineParts(report) : [];
  const lostRows = report?.design && report.design.rows < report.table.fileRows;
  const split = report?.statistics?.heldOut?.split;
  const isFitted = !state.error && !!report;
  return (
    <header>
      <h1 class="clip">{state.name}</h1>
      <span class={`headline ${state.error ? 'outdated' : ''}`} role="status" title={split && `Held out: ${split}`}>
        {lostRows ? (
          <Link title="List the rows left out" onClick={toggleLeftOut}>
            {rows}
          </Link>
        ) : (
          rows
        )}
        {others.map((part) => ` · ${part}`).join('')}
      </span>
      <span class="tools">
        {commands.map(([command, label, icon]) =>
          tool(label, icon, () => host.run(command), isFitted ? undefined : `${label}: the model is not fitted`),
        )}
        {tool('Undo', undoIcon, () => host.step('undo'), state.canUndo ? undefined : 'Nothing to undo')}
        {tool('Redo', redoIcon, () => host.step('redo'), state.canRedo ? undefined : 'Nothing to redo')}
      </span>
    </header>
  );
}

function tool(label: string, icon: string, onClick: () => unknown, whyNot?: string): VNode {
  return (
    <Button kind="icon" label={label} whyNot={whyNot} onClick={onClick}>
      <svg width="16" height="16" fill="none" stroke="currentColor" stroke-width="1.2" aria-hidden="true">
        <path d={icon} />
      </svg>
    </Button>
  );
}

/** Floats over the page, and fades in late, so that a quick refit moves nothing. */
export function ProgressBar({ stage = 'Fitting', fraction }: Partial<Progress>): VNode {
  const isEndless = fraction === undefined;
  return (
    <div class="progress row">
      <span>{stage}…</span>
      <progress aria-label={stage} key={isEndless} max={1} {...(!isEndless && { value: fraction })} />
      <Button onClick={() => host.cancel()}>Cancel</Button>
    </div>
  );
}
