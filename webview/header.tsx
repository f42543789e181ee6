import type { VNode } from 'preact';
import { headlineParts } from '../src/core/report/headline';
import type { Report } from '../src/core/report/report';
import type { Progress } from '../src/protocol/engine';
import type { PanelCommand, PanelState } from '../src/protocol/panel';
import { Button } from './controls/index';
import { host } from './host';

const commands: [PanelCommand, string, string][] = [
  ['saveModel', 'Save model', 'M2.5 2.5h9l2 2v9h-11zM5 2.5v3.5h5V2.5M4.5 13.5v-5h7v5'],
  ['predict', 'Predict on another CSV', 'M1.5 13 5 8.5l3 2L14 3m-4 0h4v4'],
  ['exportScript', 'Export script', 'M5 4.5 1.5 8 5 11.5m6-7L14.5 8 11 11.5M9.2 3 6.8 13'],
  ['copyMarkdown', 'Copy as Markdown', 'M5.5 5.5h8v8h-8zM3.5 10.5h-1v-8h8v1'],
  ['export', 'Export a report, the coefficients or the design', 'M2.5 9.5v4h11v-4M8 10.5v-8M5 5.5l3-3 3 3'],
];

export function Header({
  state,
  report,
  onLeftOut,
}: {
  state: PanelState;
  report?: Report;
  onLeftOut: () => void;
}): VNode {
  const [rows, ...others] = report ? headlineParts(report) : [];
  const lostRows = report?.design && report.design.rows < report.table.fileRows;
  return (
    <header>
      <h1 class="clip">{state.name}</h1>
      <span
        class={`headline ${state.error ? 'outdated' : ''}`}
        role="status"
        title={report?.statistics?.heldOut && `Held out: ${report.statistics.heldOut.split}`}
      >
        {lostRows ? (
          <button class="link" title="List the rows left out" onClick={onLeftOut}>
            {rows}
          </button>
        ) : (
          rows
        )}
        {others.map((part) => ` · ${part}`).join('')}
      </span>
      <span class="tools">
        {commands.map(([command, label, path]) => (
          <Button
            key={command}
            kind="icon"
            label={label}
            whyNot={state.error || !report ? `${label}: the model is not fitted` : undefined}
            onClick={() => void host.run(command)}
          >
            <Icon path={path} />
          </Button>
        ))}
        <Button
          kind="icon"
          label="Undo"
          whyNot={state.canUndo ? undefined : 'Nothing to undo'}
          onClick={() => void host.undo()}
        >
          <Icon path="M5.5 3 2.5 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H6" />
        </Button>
        <Button
          kind="icon"
          label="Redo"
          whyNot={state.canRedo ? undefined : 'Nothing to redo'}
          onClick={() => void host.redo()}
        >
          <Icon path="m10.5 3 3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H10" />
        </Button>
      </span>
    </header>
  );
}

function Icon({ path }: { path: string }): VNode {
  return (
    <svg
      width="16"
      height="16"
      viewBox="0 0 16 16"
      fill="none"
      stroke="currentColor"
      stroke-width="1.2"
      aria-hidden="true"
    >
      <path d={path} />
    </svg>
  );
}

/** Floats over the page, and fades in late, so that a quick refit moves nothing. */
export function ProgressBar({ progress }: { progress?: Progress }): VNode {
  return (
    <div class="progress row">
      <span>{progress?.stage ?? 'Fitting'}…</span>
      <progress
        aria-label={progress?.stage ?? 'Fitting'}
        key={progress?.fraction === undefined}
        max={1}
        {...(progress?.fraction === undefined ? {} : { value: progress.fraction })}
      />
      <Button onClick={() => void host.cancel()}>Cancel</Button>
    </div>
  );
}
