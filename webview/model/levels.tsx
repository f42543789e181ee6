import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, plural } from '../../src/core/base/wording';
import { quoteName, quoteText } from '../../src/core/formula/tokens';
import type { Model } from '../../src/core/model/model';
import { columnPatch, withMerge } from '../../src/core/model/patch';
import type { FactorReport, Level } from '../../src/core/report/design';
import { Button, Checkbox, Dropdown, TextField } from '../controls';
import { edit } from '../host';
import { narrowRows } from './rows';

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
    .map((level) => ({ value: level.name, label: withCount(level) }));
  return (
    <>
      <span class="muted small">ref.</span>
      <Dropdown
        label={`Reference level of ${name}`}
        value={reference}
        choices={choices}
        whyNot={whyNot}
        onChange={(level) => edit(columnPatch(model, column, { reference: level }))}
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

export function LevelEditor({ name, levels, model }: { name: string; levels: Level[]; model: Model }): VNode {
  const [filter, setFilter] = useState('');
  const [chosen, setChosen] = useState<string[]>([]);
  const [into, setInto] = useState('');
  const [least, setLeast] = useState('10');
  const choice = model.columns?.find((each) => each.name === name);
  const rare = levels.filter(({ count }) => count < Number(least)).map((level) => level.name);
  const merge = (target: string, members: string[]): void => {
    const reference =
      choice?.reference !== undefined && members.includes(choice.reference) ? target : choice?.reference;
    edit(columnPatch(model, name, { merge: withMerge(choice?.merge, target, members), reference }));
    setChosen([]);
  };
  const keep = (operator: string, level: Level): void =>
    edit(narrowRows(model, `${quoteName(name)} ${operator} ${quoteText(level.name)}`));
  const move = (from: number, step: number): void => {
    const names = levels.map((level) => level.name);
    const order = names.with(from, names[from + step]).with(from + step, names[from]);
    edit(columnPatch(model, name, { order: order.slice(0, Math.max(from + 2, choice?.order?.length ?? 0)) }));
  };
  const found = matches(levels, filter);
  return (
    <div class="level-editor">
      {levels.length > mostListed && (
        <TextField
          label="Filter levels"
          placeholder={`Filter ${plural(levels.length, 'level')}`}
          value={filter}
          onInput={setFilter}
        />
      )}
      <div class="levels">
        {found.slice(0, mostListed).map((level) => (
          <div key={level.name} class="row" role="group" aria-label={level.name}>
            <Checkbox
              checked={chosen.includes(level.name)}
              onChange={(isOn) =>
                setChosen(isOn ? [...chosen, level.name] : chosen.filter((each) => each !== level.name))
              }
            >
              {withCount(level)}
            </Checkbox>
            <button class="link" title={`Use only the rows of ${level.name}`} onClick={() => keep('==', level)}>
              Only
            </button>
            <button class="link" title={`Leave out the rows of ${level.name}`} onClick={() => keep('!=', level)}>
              Not
            </button>
            {[-1, 1].map((step) => (
              <Button
                key={step}
                kind="icon"
                label={`Move ${level.name} ${step < 0 ? 'up' : 'down'}`}
                whyNot={levels[levels.indexOf(level) + step] ? undefined : 'It is at that end'}
                onClick={() => move(levels.indexOf(level), step)}
              >
                {step < 0 ? '↑' : '↓'}
              </Button>
            ))}
          </div>
        ))}
      </div>
      <div class="row">
        <Button
          whyNot={chosen.length < 2 ? 'Tick two or more levels' : undefined}
          onClick={() => merge(into.trim() || chosen[0], chosen)}
        >
          Merge ticked levels
        </Button>
        into{' '}
        <TextField label="Name of the merged level" placeholder={chosen[0] ?? 'name'} value={into} onInput={setInto} />
      </div>
      <div class="row">
        <Button
          whyNot={rare.length < 2 ? 'Fewer than two levels are that rare' : undefined}
          onClick={() => merge('(other)', rare)}
        >
          Pool {plural(rare.length, 'level')}
        </Button>
        with fewer than <TextField label="Least rows in a level" value={least} onInput={setLeast} /> rows
      </div>
      {choice?.order && (
        <Button onClick={() => edit(columnPatch(model, name, { order: undefined }))}>Sort by name</Button>
      )}
      {choice?.merge && (
        <Button onClick={() => edit(columnPatch(model, name, { merge: undefined, reference: undefined }))}>
          Separate merged levels
        </Button>
      )}
    </div>
  );
}
