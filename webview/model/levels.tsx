import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { clip, formatCount, plural } from '../../src/core/base/wording';
import { isKept, keptLevels } from '../../src/core/edits/kept-levels';
import {
  filterLevel,
  levelsInOrder,
  mergeLevels,
  moveLevel,
  separateLevels,
  setReference,
  sortByName,
  whyNotMerge,
  whyNotSeparate,
} from '../../src/core/edits/levels';
import type { Model } from '../../src/core/model/model';
import type { FactorReport, Level } from '../../src/core/report/design';
import type { ColumnReport } from '../../src/core/report/report';
import { Button, Checkbox, Dropdown, TextField } from '../controls';
import { edit } from '../host';

const mostListed = 50;

const matches = (levels: Level[], filter: string): Level[] =>
  levels.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
const withCount = ({ name, count }: Level): string => `${name} (${formatCount(count)})`;

/** A long list of levels gets a filter beside it. */
export function ReferencePicker({
  factor,
  model,
  whyNot,
}: {
  factor: FactorReport;
  model: Model;
  whyNot?: string;
}): VNode {
  const { name, column, levels, reference } = factor;
  const [filter, setFilter] = useState('');
  const listed = new Set(matches(levels, filter).slice(0, mostListed));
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
        onChange={(level) => edit(setReference(model, column, level))}
      />
      {levels.length > mostListed && (
        <TextField
          label={`Filter the levels of ${name}`}
          placeholder="Filter"
          value={filter}
          whyNot={whyNot}
          onInput={setFilter}
        />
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
  const levels = levelsInOrder(model, column).map((name) => ({ name, count: counts.get(name) ?? 0 }));
  const choice = model.columns?.find(({ name }) => name === column.name);
  const kept = keptLevels(model, column.name);
  const rare = levels.filter(({ name, count }) => isKept(kept, name) && count < Number(least)).map(({ name }) => name);
  const usualName = clip(chosen.join('+'), 40);
  const merger = (members: string[], into: string, title: string): VNode => (
    <Button
      whyNot={whyNotMerge(model, column, members, into)}
      onClick={() => {
        edit(mergeLevels(model, column, members, into));
        setChosen([]);
        setTyped('');
      }}
    >
      {title}
    </Button>
  );
  const into = typed.trim() || usualName;
  const obstacle = chosen.length > 1 && whyNotMerge(model, column, chosen, into);
  const row = (level: Level): VNode => {
    const { name } = level;
    const isIn = isKept(kept, name);
    return (
      <div key={name} class={`row ${isIn ? '' : 'doubtful'}`} role="group" aria-label={name}>
        <Checkbox
          checked={chosen.includes(name)}
          onChange={(isOn) => setChosen(isOn ? [...chosen, name] : chosen.filter((each) => each !== name))}
        >
          {withCount(level)}
        </Checkbox>
        <button
          class="link"
          title={`Use only the rows of ${name}`}
          aria-pressed={isIn && kept.isOnly}
          onClick={() => edit(filterLevel(model, column, name, 'only'))}
        >
          Only
        </button>
        <button
          class="link"
          title={`Leave out the rows of ${name}`}
          aria-pressed={!isIn}
          onClick={() => edit(filterLevel(model, column, name, 'not'))}
        >
          Not
        </button>
        {([-1, 1] as const).map((step) => (
          <Button
            key={step}
            kind="icon"
            label={`Move ${name} ${step < 0 ? 'up' : 'down'}`}
            whyNot={levels[levels.indexOf(level) + step] ? undefined : 'It is at that end'}
            onClick={() => edit(moveLevel(model, column, name, step))}
          >
            {step < 0 ? '↑' : '↓'}
          </Button>
        ))}
      </div>
    );
  };
  return (
    <>
      {levels.length > mostListed && (
        <TextField
          label="Filter levels"
          placeholder={`Filter ${plural(levels.length, 'level')}`}
          value={filter}
          onInput={setFilter}
        />
      )}
      <div class="levels">{matches(levels, filter).slice(0, mostListed).map(row)}</div>
      <div class="row">
        {merger(chosen, into, 'Merge ticked levels')}
        into{' '}
        <TextField
          label="Name of the merged level"
          placeholder={usualName || 'name'}
          value={typed}
          onInput={setTyped}
        />
        {obstacle && <span class="muted">{obstacle}.</span>}
      </div>
      <div class="row">
        {merger(
          [...new Set([...rare, ...(counts.has('(other)') ? ['(other)'] : [])])],
          '(other)',
          `Merge ${plural(rare.length, 'level')}`,
        )}
        with fewer than <TextField label="Least rows in a level" value={least} onInput={setLeast} /> rows
      </div>
      <div class="row">
        {choice?.order && <Button onClick={() => edit(sortByName(model, column))}>Sort by name</Button>}
        {choice?.merge && (
          <Button whyNot={whyNotSeparate(model, column)} onClick={() => edit(separateLevels(model, column))}>
            Separate merged levels
          </Button>
        )}
      </div>
    </>
  );
}
