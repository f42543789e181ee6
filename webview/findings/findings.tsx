import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { catalogue, type Notice } from '../../src/core/base/notice';
import { clip, formatCount } from '../../src/core/base/wording';
import { type Dependency, dependencyKey } from '../../src/core/report/dependency';
import { type Finding, rankFindings } from '../../src/core/report/findings';
import { Button } from '../controls';
import { host } from '../host';
import { FixButtons, LineLink, MessageBox, SettingLinks } from './box';

const mostListed = 30;
/** About three lines of a narrow panel. A longer message is cut until the list is opened. */
const longestFolded = 160;

interface Actions {
  /** Opens a section of the panel. */
  onSetting: (section: string) => void;
  onExplain: (dependency?: string) => void;
  onLeftOut: () => void;
}

/** What the user should know before reading the numbers: the finding that matters most with its fix, then "N more". */
export function Findings({
  dependencies = [],
  notices,
  ...actions
}: Actions & { dependencies?: Dependency[]; notices: Notice[] }): VNode | null {
  const [isOpen, setOpen] = useState(false);
  const findings = rankFindings(dependencies, notices);
  if (findings.length === 0) return null;
  const [first] = findings;
  const isCut =
    'notice' in first &&
    (first.notice.message.length > longestFolded || first.causes.length > 0 || (first.notice.fixes?.length ?? 0) > 1);
  const hasSeveralSets = dependencies.filter(({ severity }) => severity === 'warning').length > 1;
  const controls = (
    <>
      {hasSeveralSets && (
        <Button kind="primary" onClick={() => void host.fixAll()}>
          Fix all
        </Button>
      )}
      {(findings.length > 1 || isCut || isOpen) && (
        <button class="link findings-more" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Less' : findings.length > 1 ? `${formatCount(findings.length - 1)} more` : 'More'}
        </button>
      )}
    </>
  );
  return (
    <ul class="findings" aria-label="Findings">
      {findings.slice(0, isOpen ? mostListed : 1).map((finding, index) => (
        <Item key={index} finding={finding} isOpen={isOpen} {...actions}>
          {index === 0 && controls}
        </Item>
      ))}
      {isOpen && findings.length > mostListed && (
        <li>
          <button class="link" onClick={() => actions.onExplain()}>
            {formatCount(findings.length - mostListed)} more
          </button>
        </li>
      )}
    </ul>
  );
}

function Item({
  finding,
  isOpen,
  onSetting,
  onExplain,
  onLeftOut,
  children,
}: Actions & { finding: Finding; isOpen: boolean; children: ComponentChildren }): VNode {
  if ('dependency' in finding) {
    const { dependency } = finding;
    const title = (
      <button class="link" onClick={() => onExplain(dependencyKey(dependency))}>
        {clip(dependency.title, longestFolded)}
      </button>
    );
    return (
      <MessageBox
        severity={finding.severity}
        text={title}
        page={dependency.cause === 'dummy-trap' ? 'guide/drop-a-level' : 'guide/singular'}
      >
        <FixButtons fixes={dependency.fixes.slice(0, 1)} />
        {children}
      </MessageBox>
    );
  }
  const { notice, causes } = finding;
  const all = [notice, ...causes];
  const fixes = all.flatMap((each) => each.fixes ?? []);
  return (
    <MessageBox
      severity={finding.severity}
      page={catalogue[notice.code][1]}
      text={isOpen ? all.map(({ message }) => message).join(' ') : clip(notice.message, longestFolded)}
    >
      <FixButtons fixes={isOpen || notice.asks?.length ? fixes : fixes.slice(0, 1)} />
      <SettingLinks settings={notice.settings} onSetting={onSetting} />
      {notice.code === 'rows-dropped' || notice.code === 'ragged-rows' ? (
        <button class="link" onClick={onLeftOut}>
          List them
        </button>
      ) : (
        <LineLink line={notice.lines?.[0]} />
      )}
      {children}
    </MessageBox>
  );
}
