import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { formatCount, listOf, plural } from '../../src/core/base/wording';
import { columnName } from '../../src/core/report/coefficient-rows';
import { type CrossTable, dependencyKey, type DependencyOutline, sourcesKey } from '../../src/core/report/dependency';
import type { DesignReport } from '../../src/core/report/design';
import type { Report } from '../../src/core/report/report';
import type { Focus } from '../../src/protocol/panel';
import { Button } from '../controls';
import { Grid } from '../controls/layout';
import { Ways } from '../findings/box';
import { goTo } from '../shown';

const mostCards = 100;

export function Dependencies(props: { report?: Report; scanned: DependencyOutline[]; focus: Focus }): VNode {
  const { report, scanned, focus } = props;
  const { dependencies = [], design, coefficients = [], fit } = report ?? {};
  const inModel = new Set(dependencies.map(sourcesKey));
  const elsewhere = scanned.filter((dependency) => !inModel.has(sourcesKey(dependency)));
  const asked = scanned.find((dependency) => dependencyKey(dependency) === focus.dependency);
  const focusOn = (dependency: DependencyOutline): Focus | undefined =>
    dependencyKey(dependency) === focus.dependency || (asked && sourcesKey(asked) === sourcesKey(dependency))
      ? focus
      : undefined;
  const toEncodings = (text: string): VNode => <Button onClick={() => goTo({ tab: 'encodings' })}>{text}</Button>;
  const cards = dependencies.slice(0, mostCards).map((dependency) => {
    const { title, columns, fixes, severity, isExpected } = dependency;
    const isWarning = severity === 'warning';
    const names = columns.slice(0, 8).map((column) => columnName(coefficients[column]));
    const inDesign: Focus = { tab: 'design', dependency: dependencyKey(dependency) };
    return (
      <Card key={title} {...dependency} focus={focusOn(dependency)}>
        <p class="muted">{`${isWarning ? 'Undetermined' : 'Columns'}: ${listOf(names, 8, columns.length)}`}</p>
        <div class="row">
          {isExpected && toEncodings('See what dropping a level would change')}
          {!isExpected && <Ways fixes={fixes} isRecommended={isWarning} />}
          <Button onClick={() => goTo(inDesign)}>Show in design matrix</Button>
        </div>
      </Card>
    );
  });
  const more = dependencies.length - cards.length;
  return (
    <>
      {design && <p>{describeRank(design, dependencies.length === 0)}</p>}
      {fit?.notes.target && (
        <article class="card information" aria-label="The classes">
          <h3>
            <span class="icon" role="img" aria-label="information" />
            <span>The classes' probabilities sum to 1</span>
          </h3>
          <p>{fit.notes.target}</p>
          <div class="row">{toEncodings('See what the reference class changes')}</div>
        </article>
      )}
      {cards}
      {more > 0 && <p class="muted">And {plural(more, 'more set')}.</p>}
      {elsewhere.length > 0 && <h2>In the file, but not in this design</h2>}
      {elsewhere.slice(0, mostCards).map((dependency) => (
        <Card key={dependency.title} {...dependency} severity="information" focus={focusOn(dependency)}>
          <div class="row">
            <Ways fixes={dependency.fixes} />
          </div>
        </Card>
      ))}
    </>
  );
}

function describeRank({ columns, rank }: DesignReport, isFull: boolean): string {
  if (isFull) return 'The design has full rank: no column follows from the others.';
  return `The design has ${plural(columns, 'column')} but rank ${formatCount(rank)}: ${plural(columns - rank, 'of them follows', 'of them follow')} from the others.`;
}

function Card(props: DependencyOutline & { focus?: Focus; children: ComponentChildren }): VNode {
  const { title, cause, equation, message, severity, crossTable, focus, children } = props;
  const card = useRef<HTMLElement>(null);
  useEffect(() => void (focus && card.current?.scrollIntoView({ block: 'nearest' })), [focus]);
  return (
    <article ref={card} class={`card ${severity} ${focus ? 'singled' : ''}`} aria-label={title}>
      <h3>
        <span class="icon" role="img" aria-label={severity} />
        <span class={equation === title ? 'mono' : undefined}>{title}</span>
        <span class="muted small">{cause.replaceAll('-', ' ')}</span>
      </h3>
      {equation !== '' && equation !== title && <p class="equation mono">{equation}</p>}
      <p>{message}</p>
      {crossTable && cause !== 'combination' && <Counts {...crossTable} />}
      {children}
    </article>
  );
}

function Counts({ names, rows, columns, counts, isCut }: CrossTable): VNode {
  const cells = rows.map((name, row) => [name, ...counts[row].map((count) => (count ? formatCount(count) : '·'))]);
  const classOf = (row: number, at: number): string | false =>
    row >= 0 && at > 0 && (counts[row][at - 1] ? 'filled' : 'muted');
  const headings = [names.join(' ╲ '), ...columns];
  return (
    <>
      <Grid label={`Rows by ${names.join(' and ')}`} rows={[headings, ...cells]} classOf={classOf} />
      {isCut && <p class="muted small">The first levels only.</p>}
    </>
  );
}
