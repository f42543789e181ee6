import type { ComponentChildren, VNode } from 'preact';
import type { Page, Severity } from '../../src/core/base/notice';
import type { Fix, Refusal, Setting } from '../../src/core/base/refusal';
import { Button } from '../controls';
import { edit, host } from '../host';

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
const sectionOf: Partial<Record<Setting, string>> = {
  delimiter: 'File',
  encoding: 'File',
  skip: 'File',
  sheet: 'File',
  time: 'Rows',
  unit: 'Rows',
};

export function SettingLinks({
  settings = [],
  onSetting,
}: {
  settings?: Setting[];
  onSetting: (section: string) => void;
}): VNode {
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

export function LineLink({ line }: { line?: number }): VNode | null {
  return line === undefined ? null : (
    <button class="link" onClick={() => void host.reveal(line)}>
      Go to line {line}
    </button>
  );
}

/** A message with its severity's colour, and what can be done about it. */
export function MessageBox({
  severity,
  text,
  page,
  children,
}: {
  severity: Severity | 'error';
  text: ComponentChildren;
  page?: Page;
  children?: ComponentChildren;
}): VNode {
  const tone = severity === 'grave' ? 'warning' : severity;
  return (
    <li class={`finding ${tone}`}>
      <span class="icon" role="img" aria-label={tone} />
      <div class="finding-body">
        <span class="finding-text" role={severity === 'error' ? 'alert' : undefined}>
          {text}
        </span>
        <span class="row">{children}</span>{' '}
      </div>{' '}
      {page && (
        <button
          class="link finding-help"
          title="Read about this in the manual"
          aria-label="Read about this"
          onClick={() => void host.showPage(page)}
        >
          ?
        </button>
      )}{' '}
    </li>
  );
}

/** `hasReport` says whether an earlier fit is still on screen. */
export function ErrorBox({
  error,
  hasReport,
  onSetting,
}: {
  error: Refusal['error'];
  hasReport: boolean;
  onSetting: (section: string) => void;
}): VNode {
  const text = (
    <>
      {error.message} {hasReport && <span class="muted">The last good fit is shown below.</span>}
    </>
  );
  return (
    <ul class="findings" aria-label="Error">
      <MessageBox severity="error" text={text}>
        <FixButtons fixes={error.fixes} isRecommended />
        <SettingLinks settings={error.settings} onSetting={onSetting} />
        {error.isInWhere && hasReport && (
          <button class="link" onClick={() => onSetting('Rows')}>
            Open Rows
          </button>
        )}
        {error.isTransient && <Button onClick={() => void host.refit()}>Try again</Button>}
        <LineLink line={error.line} />
      </MessageBox>
    </ul>
  );
}
