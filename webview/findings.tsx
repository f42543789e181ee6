import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { byImportance, severityOf, type Notice } from '../src/core/base/notice';
import type { Fix, Refusal, Setting } from '../src/core/base/refusal';
import { plural } from '../src/core/base/wording';
import { dependencyKey, type Dependency } from '../src/core/report/dependency';
import { Button } from './controls';
import { edit, host } from './host';

type Tone = 'error' | 'warning' | 'information';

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

/** The section of the panel in which a setting is made. */
const sectionOf: Partial<Record<Setting, string>> = { delimiter: 'File', encoding: 'File', skip: 'File' };

function SettingLinks({ settings = [], onSetting }: Pick<Props, 'onSetting'> & { settings?: Setting[] }): VNode {
  return (
    <>
      {[...new Set(settings.flatMap((setting) => sectionOf[setting] ?? []))].map((section) => (
        <button key={section} class="link" onClick={() => onSetting(section)}>
          Open {section}
        </button>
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
  severity: Tone;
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
  /** Opens a section of the panel. */
  onSetting: (section: string) => void;
  onExplain?: (dependency?: string) => void;
}

/** What the user should know before reading the numbers, each with its fix. */
export function Findings({ error, hasReport, dependencies = [], notices = [], onExplain, onSetting }: Props): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const sorted = byImportance(notices);
  const shown = sorted.filter(
    (notice, index) =>
      showsAll || severityOf(notice) === 'grave' || index < Math.max(1, mostShown - dependencies.length),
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
          <SettingLinks settings={error.settings} onSetting={onSetting} />
          {error.isTransient && <Button onClick={() => void host.refit()}>Try again</Button>}
        </Finding>
      )}
      {dependencies.slice(0, mostShown).map(({ title, severity, fixes, cause, sources }) => (
        <Finding
          key={title}
          severity={severity}
          text={
            <button class="link" onClick={() => onExplain?.(dependencyKey({ cause, sources }))}>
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
      {shown.map((notice) => (
        <Finding
          key={notice.message}
          severity={severityOf(notice) === 'information' ? 'information' : 'warning'}
          text={notice.message}
          line={notice.lines?.[0]}
        >
          <FixButtons fixes={notice.fixes} />
          <SettingLinks settings={notice.settings} onSetting={onSetting} />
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
