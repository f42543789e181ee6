import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { formatCount, listOf, plural } from '../../src/core/base/wording';
import { columnName } from '../../src/core/report/coefficient-rows';
import { type CrossTable, dependencyKey, type DependencyOutline, sourcesKey } from '../../src/core/report/dependency';
import type { Report } from '../../src/core/report/report';
import type { Focus } from '../../src/protocol/panel';
import { Button } from '../controls';
import { FixButtons } from '../findings/box';

const mostCards = 100;

interface Props {
  report?: Report;
  scanned: DependencyOutline[];
  focus?: Focus;
  onFocus: (focus: Focus) => void;
}

export function Dependencies({ report, scanned, focus, onFocus }: Props): VNode {
  const { dependencies = [], design, coefficients = [] } = report ?? {};
  const inModel = new Set(dependencies.map(sourcesKey));
  const elsewhere = scanned.filter((dependency) => !inModel.has(sourcesKey(dependency)));
  const asked = scanned.find((dependency) => dependencyKey(dependency) === focus?.dependency);
  const focusOn = (dependency: DependencyOutline): Focus | undefined =>
    dependencyKey(dependency) === focus?.dependency || (asked && sourcesKey(asked) === sourcesKey(dependency))
      ? focus
      : undefined;
  return (
    <>
      {design && (
        <p>
          {dependencies.length === 0
            ? 'The design has full rank: no column follows from the others.'
            : `The design has ${plural(design.columns, 'column')} but rank ${formatCount(design.rank)}: ${formatCount(design.columns - design.rank)} of them ${design.columns - design.rank === 1 ? 'follows' : 'follow'} from the others.`}
        </p>
      )}
      {report?.fit?.notes.target && (
        <article class="card information" aria-label="The classes">
          <h3>
            <span class="icon" role="img" aria-label="information" />
            <span>The classes' probabilities sum to 1</span>
          </h3>
          <p>{report.fit.notes.target}</p>
          <div class="row">
            <Button onClick={() => onFocus({ tab: 'encodings' })}>See what the reference class changes</Button>
          </div>
        </article>
      )}
      {dependencies.slice(0, mostCards).map((dependency) => {
        const { title, columns, fixes, severity, isExpected } = dependency;
        return (
          <Card key={title} dependency={dependency} focus={focusOn(dependency)}>
            <p class="muted">
              {severity === 'warning' ? 'Undetermined' : 'Columns'}:{' '}
              {listOf(
                columns.slice(0, 8).map((column) => columnName(coefficients[column])),
                8,
                columns.length,
              )}
            </p>
            <div class="row">
              {isExpected ? (
                <Button onClick={() => onFocus({ tab: 'encodings' })}>See what dropping a level would change</Button>
              ) : (
                <FixButtons fixes={fixes} isRecommended={severity === 'warning'} />
              )}
              <Button onClick={() => onFocus({ tab: 'design', dependency: dependencyKey(dependency) })}>
                Show in design matrix
              </Button>
            </div>
          </Card>
        );
      })}
      {dependencies.length > mostCards && (
        <p class="muted">And {plural(dependencies.length - mostCards, 'more set')}.</p>
      )}
      {elsewhere.length > 0 && <h2>In the file, but not in this design</h2>}
      {elsewhere.slice(0, mostCards).map((dependency) => (
        <Card
          key={dependency.title}
          dependency={{ ...dependency, severity: 'information' }}
          focus={focusOn(dependency)}
        >
          {dependency.fixes.length > 0 && (
            <div class="row">
              <FixButtons fixes={dependency.fixes} />
            </div>
          )}
        </Card>
      ))}
    </>
  );
}

function Card({
  dependency,
  focus,
  children,
}: {
  dependency: DependencyOutline;
  focus?: Focus;
  children?: ComponentChildren;
}): VNode {
  const { title, cause, equation, message, severity, crossTable } = dependency;
  const card = useRef<HTMLElement>(null);
  useEffect(() => void (focus && card.current?.scrollIntoView({ block: 'nearest' })), [focus]);
  return (
    <article ref={card} class={`card ${severity} ${focus ? 'singled' : ''}`} aria-label={title}>
      <h3>
        <span class="icon" role="img" aria-label={severity} />
        <span class={equation === title ? 'equation-title' : undefined}>{title}</span>
        <span class="muted small">{cause.replaceAll('-', ' ')}</span>
      </h3>
      {equation !== '' && equation !== title && <p class="equation">{equation}</p>}
      <p>{message}</p>
      {crossTable && cause !== 'combination' && <Counts table={crossTable} />}
      {children}
    </article>
  );
}

function Counts({ table: { names, rows, columns, counts, isCut } }: { table: CrossTable }): VNode {
  return (
    <div class="overflow">
      <table class="grid" aria-label={`Rows by ${names[0]} and ${names[1]}`}>
        <tr>
          <th class="muted">
            {names[0]} ╲ {names[1]}
          </th>
          {columns.map((name) => (
            <th key={name} title={name}>
              {name}
            </th>
          ))}
        </tr>
        {rows.map((name, row) => (
          <tr key={name}>
            <th title={name}>{name}</th>
            {counts[row].map((count, column) => (
              <td key={column} class={count ? 'filled' : 'muted'}>
                {count ? formatCount(count) : '·'}
              </td>
            ))}
          </tr>
        ))}
      </table>
      {isCut && <p class="muted small">The first levels only.</p>}
    </div>
  );
}
