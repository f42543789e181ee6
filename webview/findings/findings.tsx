import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { catalogue, type Notice } from '../../src/core/base/notice';
import { clip, formatCount } from '../../src/core/base/wording';
import { type Dependency, dependencyKey } from '../../src/core/report/dependency';
import { type Finding, rankFindings } from '../../src/core/report/findings';
import { Button } from '../controls';
import { Link } from '../controls/layout';
import { host } from '../host';
import { goTo, toggleLeftOut } from '../shown';
import { MessageBox, Ways } from './box';

const mostListed = 30;
/** About three lines of a narrow panel. A longer message is cut until the list is opened. */
const longestFolded = 160;

/** What the user should know before reading the numbers: the finding that matters most with its fix, then "N more". */
export function Findings({ dependencies, notices }: { dependencies: Dependency[]; notices: Notice[] }): VNode | null {
  const [isOpen, setOpen] = useState(false);
  const findings = rankFindings(dependencies, [...new Map(notices.map((each) => [each.message, each])).values()]);
  if (findings.length === 0) return null;
  const [first] = findings;
  const isCut =
    'notice' in first &&
    (first.notice.message.length > longestFolded || first.causes.length > 0 || (first.notice.fixes?.length ?? 0) > 1);
  const controls = [
    dependencies.filter(({ severity }) => severity === 'warning').length > 1 && (
      <Button kind="primary" onClick={() => host.fixAll()}>
        Fix all
      </Button>
    ),
    (findings.length > 1 || isCut || isOpen) && (
      <Link class="findings-more" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {isOpen ? 'Less' : findings.length > 1 ? `${formatCount(findings.length - 1)} more` : 'More'}
      </Link>
    ),
  ];
  return (
    <ul class="findings" aria-label="Findings">
      {findings.slice(0, isOpen ? mostListed : 1).map((each, index) => item(each, isOpen, index === 0 && controls))}
      {isOpen && findings.length > mostListed && (
        <li>
          <Link onClick={() => goTo({ tab: 'dependencies' })}>{formatCount(findings.length - mostListed)} more</Link>
        </li>
      )}
    </ul>
  );
}

function item(finding: Finding, isOpen: boolean, controls: ComponentChildren): VNode {
  if ('dependency' in finding) {
    const { title, cause, fixes } = finding.dependency;
    const explain = (): void => goTo({ tab: 'dependencies', dependency: dependencyKey(finding.dependency) });
    const text = <Link onClick={explain}>{clip(title, longestFolded)}</Link>;
    const page = cause === 'dummy-trap' ? 'guide/drop-a-level' : 'guide/singular';
    return (
      <MessageBox severity={finding.severity} text={text} page={page}>
        <Ways fixes={fixes.slice(0, 1)} />
        {controls}
      </MessageBox>
    );
  }
  const { code, message, asks, settings, lines } = finding.notice;
  const all = [finding.notice, ...finding.causes];
  const fixes = all.flatMap((each) => each.fixes ?? []).slice(0, isOpen || asks?.length ? Infinity : 1);
  const text = isOpen ? all.map((each) => each.message).join(' ') : clip(message, longestFolded);
  const isListed = code === 'rows-dropped' || code === 'ragged-rows';
  return (
    <MessageBox severity={finding.severity} text={text} page={catalogue[code][1]}>
      <Ways fixes={fixes} settings={settings} line={isListed ? undefined : lines?.[0]} />
      {isListed && <Link onClick={toggleLeftOut}>List them</Link>}
      {controls}
    </MessageBox>
  );
}
