import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { clip, formatCount, plural } from '../../src/core/base/wording';
import { isKept, keptLevels } from '../../src/core/edits/kept-levels';
import * as edits from '../../src/core/edits/levels';
import type { Model } from '../../src/core/model/model';
import type { FactorReport, Level } from '../../src/core/report/design';
import type { ColumnReport } from '../../src/core/report/report';
import { Button, Checkbox, Dropdown, TextField } from '../controls';
import { Filter, matching } from '../controls/fields';
import { Link } from '../controls/layout';
import { edit } from '../host';
import { type ControlProps, withMember } from '../shown';

const mostListed = 50;

const withCount = ({ name, count }: Level): string => `${name} (${formatCount(count)})`;

/** A long list of levels gets a filter beside it. */
export function ReferencePicker({ factor, model, report }: ControlProps & { factor: FactorReport }): VNode {
  const { name, column, levels, reference } = factor;
  const [filter, setFilter] = useState('');
  const whyNot = report?.model.coding === 'one-hot' ? 'All levels are kept, so none is the reference' : undefined;
  const listed = new Set(matching(levels, filter).slice(0, mostListed));
  const choices = levels
    .filter((level) => listed.has(level) || level.name === reference)
    .map((level) => ({ value: level.name, label: level.name === reference ? level.name : withCount(level) }));
  return (
    <>
      <span class="muted small">ref.</span>
      <Dropdown
        label={`Reference level of ${name}`}
        value={reference}
        choices={choices}
        whyNot={whyNot}
        onChange={(level) => edit(edits.setReference(model, column, level))}
      />
      {levels.length > mostListed && (
        <Filter of={`the levels of ${name}`} placeholder="Filter" value={filter} whyNot={whyNot} onInput={setFilter} />
      )}
    </>
  );
}

export function LevelEditor({ column, model }: { column: ColumnReport; model: Model }): VNode {
  const [filter, setFilter] = useState('');
  const [chosen, setChosen] = useState<string[]>([]);
  const [typed, setTyped] = useState('');
  const [least, setLeast] = useState('10');
  const counts = new Map(column.levels?.map(({ name, count }) => [name, count]));
  const levels = edits.levelsInOrder(model, column).map((name) => ({ name, count: counts.get(name) ?? 0 }));
  const choice = model.columns?.find(({ name }) => name === column.name);
  const kept = keptLevels(model, column.name);
  const rare = levels.filter(({ name, count }) => isKept(kept, name) && count < Number(least)).map(({ name }) => name);
  const merger = (members: string[], into: string, title: string): VNode => {
    const merge = (): void => {
      edit(edits.mergeLevels(model, column, members, into));
      setChosen([]);
      setTyped('');
    };
    return (
      <Button whyNot={edits.whyNotMerge(model, column, members, into)} onClick={merge}>
        {title}
      </Button>
    );
  };
  const usual = clip(chosen.join('+'), 40);
  const into = typed.trim() || usual;
  const obstacle = chosen.length > 1 && edits.whyNotMerge(model, column, chosen, into);
  const row = (level: Level): VNode => {
    const { name } = level;
    const isIn = isKept(kept, name);
    const tick = (isOn: boolean): void => setChosen(withMember(chosen, name, isOn));
    const keep = (how: 'only' | 'not'): void => edit(edits.filterLevel(model, column, name, how));
    return (
      <div key={name} class={`row ${isIn ? '' : 'doubtful'}`} role="group" aria-label={name}>
        <Checkbox label={withCount(level)} value={chosen.includes(name)} onChange={tick} />
        <Link title={`Use only the rows of ${name}`} aria-pressed={isIn && kept.isOnly} onClick={() => keep('only')}>
          Only
        </Link>
        <Link title={`Leave out the rows of ${name}`} aria-pressed={!isIn} onClick={() => keep('not')}>
          Not
        </Link>
        {([-1, 1] as const).map((step) => (
          <Button
            kind="icon"
            label={`Move ${name} ${step < 0 ? 'up' : 'down'}`}
            whyNot={levels[levels.indexOf(level) + step] ? undefined : 'It is at that end'}
            onClick={() => edit(edits.moveLevel(model, column, name, step))}
          >
            {step < 0 ? '↑' : '↓'}
          </Button>
        ))}
      </div>
    );
  };
  const withOther = counts.has('(other)') ? withMember(rare, '(other)', true) : rare;
  return (
    <>
      {levels.length > mostListed && (
        <Filter
          of="levels"
          placeholder={`Filter ${plural(levels.length, 'level')}`}
          value={filter}
          onInput={setFilter}
        />
      )}
      <div class="levels">{matching(levels, filter).slice(0, mostListed).map(row)}</div>
      <div class="row">
        {merger(chosen, into, 'Merge ticked levels')}
        into{' '}
        <TextField label="Name of the merged level" placeholder={usual || 'name'} value={typed} onInput={setTyped} />
        {obstacle && <span class="muted">{obstacle}.</span>}
      </div>
      <div class="row">
        {merger(withOther, '(other)', `Merge ${plural(rare.length, 'level')}`)}
        with fewer than <TextField label="Least rows in a level" value={least} onInput={setLeast} /> rows
      </div>
      <div class="row">
        {choice?.order && <Button onClick={() => edit(edits.sortByName(model, column))}>Sort by name</Button>}
        {choice?.merge && (
          <Button
            whyNot={edits.whyNotSeparate(model, column)}
            onClick={() => edit(edits.separateLevels(model, column))}
          >
            Separate merged levels
          </Button>
        )}
      </div>
    </>
  );
}
