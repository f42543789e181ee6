import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Fix, Notice, Refusal } from '../src/core/base/notice';
import { plural } from '../src/core/base/wording';
import type { Dependency } from '../src/core/report/report';
import { Button } from './controls';
import { edit, host } from './host';

type Severity = 'error' | 'warning' | 'information';

const calmCodes = ['left-out', 'skipped-lines', 'duplicate-header', 'rare-level', 'unequal-scales', 'penalized-drop'];
/** These say that the numbers on screen cannot be taken at face value, so they are never folded away. */
const graveCodes = [
  'perfect-fit',
  'separation',
  'not-converged',
  'not-unique',
  'rows-dropped',
  'ragged-rows',
  'ambiguous-date',
  'ambiguous-number',
];
const mostShown = 3;

export function FixButtons({ fixes = [], isRecommended }: { fixes?: Fix[]; isRecommended?: boolean }): VNode {
  return (
    <>
      {fixes.map(({ title, patch }, index) => (
        <Button key={title} kind={isRecommended && index === 0 ? 'primary' : 'secondary'} onClick={() => edit(patch)}>
          {title}
        </Button>
      ))}
    </>
  );
}

export function Finding({
  severity,
  text,
  line,
  children,
}: {
  severity: Severity;
  text: ComponentChildren;
  line?: number;
  children?: ComponentChildren;
}): VNode {
  return (
    <li class={`finding ${severity}`}>
      <span class="icon" role="img" aria-label={severity} />
      <div class="finding-body">
        <span role={severity === 'error' ? 'alert' : undefined}>{text}</span>
        <span class="row">
          {children}
          {line !== undefined && (
            <button class="link" onClick={() => void host.reveal(line)}>
              Go to line {line}
            </button>
          )}
        </span>
      </div>
    </li>
  );
}

interface Props {
  error?: Refusal['error'];
  /** Whether an earlier fit is still on screen. */
  hasReport?: boolean;
  dependencies?: Dependency[];
  notices?: Notice[];
  onExplain?: (dependency?: string) => void;
}

/** What the user should know before reading the numbers, each with its fix. */
export function Findings({ error, hasReport, dependencies = [], notices = [], onExplain }: Props): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const weight = ({ code }: Notice): number => (graveCodes.includes(code) ? 0 : calmCodes.includes(code) ? 2 : 1);
  const sorted = notices.toSorted((a, b) => weight(a) - weight(b));
  const shown = sorted.filter(
    (notice, index) => showsAll || weight(notice) === 0 || index < Math.max(1, mostShown - dependencies.length),
  );
  const needsFixing = dependencies.filter(({ severity }) => severity === 'warning').length > 1;
  return (
    <ul class="findings" aria-label={error ? 'Error' : 'Findings'}>
      {error && (
        <Finding
          severity="error"
          text={
            <>
              {error.message} {hasReport && <span class="muted">The last good fit is shown below.</span>}
            </>
          }
          line={error.line}
        >
          <FixButtons fixes={error.fixes} isRecommended />
          {/^(cancelled|engine-failed|file-|out-of-memory)/.test(error.code) && (
            <Button onClick={() => void host.refit()}>Try again</Button>
          )}
        </Finding>
      )}
      {dependencies.slice(0, mostShown).map(({ title, severity, fixes, cause }) => (
        <Finding
          key={title}
          severity={severity}
          text={
            <button class="link" onClick={() => onExplain?.(title)}>
              {title}
            </button>
          }
        >
          {severity === 'warning' ? (
            <FixButtons fixes={fixes.slice(0, 1)} />
          ) : (
            <span class="muted">Harmless under a penalty{cause === 'dummy-trap' && ': keep all levels'}.</span>
          )}
        </Finding>
      ))}
      {shown.map(({ code, message, fixes, lines }) => (
        <Finding
          key={message}
          severity={calmCodes.includes(code) ? 'information' : 'warning'}
          text={message}
          line={lines?.[0]}
        >
          <FixButtons fixes={fixes} />
        </Finding>
      ))}
      {(needsFixing || dependencies.length > mostShown || shown.length < sorted.length || showsAll) && (
        <li class="row findings-more">
          {needsFixing && (
            <Button kind="primary" onClick={() => void host.fixAll()}>
              Fix all
            </Button>
          )}
          {dependencies.length > mostShown && (
            <button class="link" onClick={() => onExplain?.()}>
              {plural(dependencies.length - mostShown, 'more dependent set')}
            </button>
          )}
          {(shown.length < sorted.length || showsAll) && (
            <button class="link" onClick={() => setShowsAll(!showsAll)}>
              {showsAll ? 'Fewer notices' : plural(sorted.length - shown.length, 'more notice')}
            </button>
          )}
        </li>
      )}
    </ul>
  );
}
