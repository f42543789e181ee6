import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, plural } from '../../src/core/base/wording';
import { atomsOf, functionOf } from '../../src/core/edits/formula-view';
import {
  absorb,
  isAbsorbed,
  isPooled,
  makeCategory,
  partnersOf,
  pool,
  setCollapsed,
  setCrossed,
  setForm,
  setIncluded,
  setType,
  toggleForm,
} from '../../src/core/edits/terms';
import type { Atom } from '../../src/core/formula/atom';
import type { Signature } from '../../src/core/formula/scope';
import type { Patch } from '../../src/core/model/patch';
import type { ColumnReport } from '../../src/core/report/report';
import { Button, Checkbox, Dropdown } from '../controls';
import { edit } from '../host';
import type { ControlProps } from './control-props';
import { LevelEditor, ReferencePicker } from './levels';

type Props = ControlProps & { column: ColumnReport };

export function ColumnRow(props: Props): VNode {
  const { column, model, report, view } = props;
  const { name, missing, levels, distinct, histogram, range } = column;
  const [isEditing, setEditing] = useState(false);
  const atoms = atomsOf(view, name);
  const factor = report?.design?.factors.find((each) => [name, ...atoms.map(({ key }) => key)].includes(each.column));
  return (
    <div class="column" role="group" aria-label={name}>
      <div class="column-name" title={name}>
        <Checkbox
          checked={atoms.length > 0 || isAbsorbed(view, name) || isPooled(view, name)}
          whyNot={view.terms ? undefined : 'Choose a target first'}
          onChange={(isIn) => edit(setIncluded(view, [name], isIn))}
        >
          {name}
        </Checkbox>
        {missing > 0 && <span class="muted small">{plural(missing, 'gap')}</span>}
      </div>
      <KindPicker {...props} />
      <div class="column-detail">
        {factor && (
          <ReferencePicker
            factor={factor}
            model={model}
            whyNot={report?.model.coding === 'one-hot' ? 'All levels are kept, so none is the reference' : undefined}
          />
        )}
        {!factor && histogram && <Histogram counts={histogram} />}
        {!factor && (
          <span class="muted small clip">
            {range?.join(' – ') ?? (levels ? plural(levels.length, 'level') : `${formatCount(distinct ?? 0)} distinct`)}
          </span>
        )}
        <Button
          kind="icon"
          label={`${levels ? 'Levels and interactions' : 'Forms and interactions'} of ${name}`}
          onClick={() => setEditing(!isEditing)}
        >
          ⋯
        </Button>
      </div>
      {isEditing && <ColumnMenu {...props} />}
    </div>
  );
}

const mostPartners = 24;

function ColumnMenu({ column, model, view, offer }: Props): VNode {
  const { name, type } = column;
  const atoms = atomsOf(view, name);
  const parts = offer.functions.filter(
    ({ menu }) => menu?.isAdded && menu.type === type && (!menu.needsTime || model.time !== undefined),
  );
  const partners = partnersOf(view, name);
  const alone = view.terms?.terms.flatMap(([{ sources }, other]) => (other || sources.length > 1 ? [] : sources)) ?? [];
  const others = [...new Set([...alone.slice(0, mostPartners), ...partners])].filter((other) => other !== name);
  return (
    <div class="level-editor">
      {column.levels && <LevelEditor column={column} model={model} />}
      <div class="row">
        {parts.map((part) => (
          <Checkbox
            key={part.name}
            checked={atoms.some((atom) => functionOf(atom) === part.name)}
            onChange={(isIn) => edit(toggleForm(view, name, part, isIn))}
          >
            {part.menu?.title}
          </Checkbox>
        ))}
      </div>
      <div class="row" role="group" aria-label={`Interactions of ${name}`}>
        <span class="muted">Its effect may differ by{others.length ? '' : ' another column, once there is one'}</span>
        {others.map((other) => (
          <Checkbox
            key={other}
            checked={partners.includes(other)}
            whyNot={alone.includes(name) || partners.includes(other) ? undefined : `Tick ${name} first`}
            onChange={(isOn) => edit(setCrossed(view, name, other, isOn))}
          >
            {other}
          </Checkbox>
        ))}
      </div>
    </div>
  );
}

/** What a column is to the model: its type or, for a number or a date, a function of it. */
function KindPicker({ column: { name, type, histogram }, model, table, view, offer }: Props): VNode {
  const isOverridden = model.columns?.some((choice) => choice.name === name && choice.type);
  const group = table.groups.find((each) => each.isCollapsed && each.name === name);
  const forms = offer.functions.filter(({ menu }) => menu?.type === type && !menu.needsTime);
  const kinds = new Map<string, () => Patch>();
  const reform = (form?: Signature) => (): Patch => setForm(view, name, form);
  kinds.set(type, reform());
  if (group) kinds.set('indicators', () => setCollapsed(view, group, false));
  else if (histogram) {
    for (const form of forms) kinds.set(form.menu?.title ?? '', reform(form));
    kinds.set('category', () => (isOverridden ? setType(view, name, undefined) : makeCategory(view, name)));
  } else
    for (const kind of ['number', 'category', 'tags'] as const)
      if (kind !== type) kinds.set(kind, () => setType(view, name, kind));
  if (type !== 'tags') kinds.set('absorb', () => absorb(view, name)).set('pool', () => pool(view, name));
  const titleOf = (atom: Atom): string => {
    const form = functionOf(atom);
    if (form === undefined) return type;
    return form === 'C' ? 'category' : (forms.find((each) => each.name === form)?.menu?.title ?? 'as typed');
  };
  const titles = new Set(histogram ? atomsOf(view, name).map(titleOf) : []);
  const current = isAbsorbed(view, name)
    ? 'absorb'
    : isPooled(view, name)
      ? 'pool'
      : titles.size > 1
        ? 'as typed'
        : ([...titles].at(0) ?? type);
  return (
    <Dropdown
      label={`Type of ${name}`}
      value={current}
      choices={[...new Set([...kinds.keys(), current])].map((kind) => ({
        value: kind,
        label: kind,
        whyNot: kind === 'absorb' ? offer.whyNot.absorbing : kind === 'pool' ? offer.whyNot.pooling : undefined,
      }))}
      onChange={(kind) => edit(kinds.get(kind)?.() ?? {})}
    />
  );
}

function Histogram({ counts }: { counts: number[] }): VNode {
  const most = Math.max(...counts);
  return (
    <svg class="histogram" width={4 * counts.length} height="16" aria-hidden="true">
      {counts.map((count, bin) => {
        const height = count && Math.max(1, (16 * count) / most);
        return <rect key={bin} x={4 * bin} y={16 - height} width="3" height={height} />;
      })}
    </svg>
  );
}
