import type { ComponentChildren, VNode } from 'preact';
import type { Page, Severity } from '../../src/core/base/notice';
import type { Refusal, Setting, WaysOut } from '../../src/core/base/refusal';
import { Button } from '../controls';
import { Link } from '../controls/layout';
import { edit, host } from '../host';
import { unfold } from '../shown';

/** The settings that are made in each section of the panel. */
const sections: Record<string, Setting[]> = {
  File: ['delimiter', 'encoding', 'skip', 'sheet'],
  Rows: ['time', 'unit'],
};

/** A button for each fix, and links to the sections and the line concerned. */
export function Ways(props: WaysOut & { line?: number; isRecommended?: boolean }): VNode {
  const { fixes = [], settings = [], line, isRecommended } = props;
  return (
    <>
      {fixes.map(({ title, patch }, index) => (
        <Button key={title} kind={isRecommended && index === 0 ? 'primary' : 'secondary'} onClick={() => edit(patch)}>
          {title}
        </Button>
      ))}
      {Object.entries(sections).map(
        ([title, own]) =>
          own.some((each) => settings.includes(each)) && <Link onClick={() => unfold(title)}>Open {title}</Link>,
      )}
      {line !== undefined && <Link onClick={() => void host.reveal(line)}>Go to line {line}</Link>}
    </>
  );
}

interface MessageProps {
  severity: Severity | 'error';
  text: ComponentChildren;
  page?: Page;
  children?: ComponentChildren;
}

/** A message with its severity's colour, and what can be done about it. */
export function MessageBox({ severity, text, page, children }: MessageProps): VNode {
  const tone = severity === 'grave' ? 'warning' : severity;
  const help = { title: 'Read about this in the manual', 'aria-label': 'Read about this' };
  return (
    <li class={`finding ${tone}`}>
      <span class="icon" role="img" aria-label={tone} />
      <div class="finding-body row">
        <span class="finding-text" role={severity === 'error' ? 'alert' : undefined}>
          {text}
        </span>
        <span class="row">{children}</span>
      </div>
      {page && (
        <Link class="finding-help" {...help} onClick={() => void host.showPage(page)}>
          ?
        </Link>
      )}
    </li>
  );
}

/** `hasReport` says whether an earlier fit is still on screen. */
export function ErrorBox({ error, hasReport }: Refusal & { hasReport?: boolean }): VNode {
  const stale = hasReport && <span class="muted">The last good fit is shown below.</span>;
  return (
    <ul class="findings" aria-label="Error">
      <MessageBox severity="error" text={[error.message, ' ', stale]}>
        <Ways {...error} isRecommended />
        {error.isInWhere && hasReport && <Link onClick={() => unfold('Rows')}>Open Rows</Link>}
        {error.isTransient && <Button onClick={() => host.refit()}>Try again</Button>}
      </MessageBox>
    </ul>
  );
}
