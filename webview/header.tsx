import type { VNode } from 'preact';
import { headline } from '../src/core/report/headline';
import type { Report } from '../src/core/report/report';
import type { Progress } from '../src/protocol/engine';
import type { PanelState } from '../src/protocol/panel';
import { Button } from './controls';
import { host } from './host';

export function Header({ state, report }: { state: PanelState; report?: Report }): VNode {
  return (
    <header>
      <h1 class="clip">{state.name}</h1>
      <span class={`headline ${state.error ? 'outdated' : ''}`} role="status">
        {report && headline(report)}
      </span>
      <span class="tools">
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
