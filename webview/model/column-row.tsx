import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, plural } from '../../src/core/base/wording';
import { atomsOf, type FormulaView, functionOf } from '../../src/core/edits/formula-view';
import * as edits from '../../src/core/edits/terms';
import type { Atom } from '../../src/core/formula/atom';
import type { Group } from '../../src/core/model/model';
import type { Patch } from '../../src/core/model/patch';
import type { ColumnReport } from '../../src/core/report/report';
import { Button, Checkbox, Dropdown } from '../controls';
import { NamePicker } from '../controls/fields';
import { edit } from '../host';
import type { ControlProps } from '../shown';
import { LevelEditor, ReferencePicker } from './levels';

type Props = ControlProps & { column: ColumnReport };

export function ColumnRow(props: Props): VNode {
  const { column, report, view } = props;
  const { name, missing, levels, distinct = 0, histogram, range } = column;
  const [isEditing, setEditing] = useState(false);
  const atoms = atomsOf(view, name);
  const factor = report?.design?.factors.find((each) => [name, ...atoms.map(({ key }) => key)].includes(each.column));
  const values = range?.join(' – ') ?? (levels ? plural(levels.length, 'level') : `${formatCount(distinct)} distinct`);
  const menu = `${levels ? 'Levels' : 'Forms'} and interactions of ${name}`;
  return (
    <div class="column" role="group" aria-label={name}>
      <div class="column-name" title={name}>
        {tickBox(view, name, [name], atoms.length > 0 || !!edits.placeOf(view, name))}
        {missing > 0 && <span class="muted small">{plural(missing, 'gap')}</span>}
      </div>
      <KindPicker {...props} />
      <div class="column-detail">
        {factor && <ReferencePicker {...props} factor={factor} />}
        {!factor && histogram && <Histogram counts={histogram} />}
        {!factor && <span class="muted small clip">{values}</span>}
        <Button kind="icon" label={menu} onClick={() => setEditing(!isEditing)}>
          ⋯
        </Button>
      </div>
      {isEditing && <ColumnMenu {...props} />}
    </div>
  );
}

/** Columns of 0 and 1 that are the levels of one category. */
export function GroupRow({ group, view }: { group: Group; view: FormulaView }): VNode {
  const { name, columns, other } = group;
  const used = columns.filter((member) => atomsOf(view, member).length > 0);
  const collapse = (): void => edit(edits.setCollapsed(view, group, true));
  return (
    <div class="column" role="group" aria-label={name}>
      <div class="column-name" title={columns.join(', ')}>
        {tickBox(view, name, columns, used.length > 0)}
      </div>
      <NamePicker label={`Type of ${name}`} value="indicators" names={['indicators', 'category']} onChange={collapse} />
      <div class="column-detail muted small clip">
        {used.length > 0 && used.length < columns.length ? `${used.length} of ` : ''}
        {plural(columns.length, 'column')}
        {other ? ', one level dropped' : ''}
      </div>
    </div>
  );
}

function tickBox(view: FormulaView, label: string, columns: string[], isIn: boolean): VNode {
  const include = (isOn: boolean): void => edit(edits.setIncluded(view, columns, isOn));
  const whyNot = view.terms ? undefined : 'Choose a target first';
  return <Checkbox label={label} value={isIn} whyNot={whyNot} onChange={include} />;
}

const mostPartners = 24;

function ColumnMenu({ column, model, view, offer }: Props): VNode {
  const { name, type } = column;
  const parts = offer.functions.filter(
    ({ menu }) => menu?.isAdded && menu.type === type && (!menu.needsTime || model.time !== undefined),
  );
  const partners = edits.partnersOf(view, name);
  const alone = view.terms?.terms.flatMap(([{ sources }, other]) => (other || sources.length > 1 ? [] : sources)) ?? [];
  const others = [...new Set([...alone.slice(0, mostPartners), ...partners])].filter((other) => other !== name);
  return (
    <div class="level-editor">
      {column.levels && <LevelEditor column={column} model={model} />}
      <div class="row">
        {parts.map((part) => (
          <Checkbox
            key={part.name}
            label={part.menu?.title ?? ''}
            value={atomsOf(view, name).some((atom) => functionOf(atom) === part.name)}
            onChange={(isIn) => edit(edits.toggleForm(view, name, part, isIn))}
          />
        ))}
      </div>
      <div class="row" role="group" aria-label={`Interactions of ${name}`}>
        <span class="muted">Its effect may differ by{others.length ? '' : ' another column, once there is one'}</span>
        {others.map((other) => (
          <Checkbox
            key={other}
            label={other}
            value={partners.includes(other)}
            whyNot={alone.includes(name) || partners.includes(other) ? undefined : `Tick ${name} first`}
            onChange={(isOn) => edit(edits.setCrossed(view, name, other, isOn))}
          />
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
  const kinds = new Map<string, () => Patch>([[type, () => edits.setForm(view, name, undefined)]]);
  if (group) kinds.set('indicators', () => edits.setCollapsed(view, group, false));
  else if (histogram) {
    for (const form of forms) kinds.set(form.menu?.title ?? '', () => edits.setForm(view, name, form));
    kinds.set('category', () => (isOverridden ? edits.setType(view, name, undefined) : edits.makeCategory(view, name)));
  } else
    for (const kind of ['number', 'category', 'tags'] as const)
      if (kind !== type) kinds.set(kind, () => edits.setType(view, name, kind));
  if (type !== 'tags') kinds.set('absorb', () => edits.absorb(view, name)).set('pool', () => edits.pool(view, name));
  const titleOf = (atom: Atom): string => {
    const form = functionOf(atom);
    if (form === undefined) return type;
    return form === 'C' ? 'category' : (forms.find((each) => each.name === form)?.menu?.title ?? 'as typed');
  };
  const [title = type, ...others] = new Set(histogram ? atomsOf(view, name).map(titleOf) : []);
  const current = edits.placeOf(view, name) ?? (others.length ? 'as typed' : title);
  const whyNot: Record<string, string | undefined> = { absorb: offer.whyNot.absorbing, pool: offer.whyNot.pooling };
  const choices = [...new Set([...kinds.keys(), current])].map((value) => ({
    value,
    label: value,
    whyNot: whyNot[value],
  }));
  const choose = (kind: string): void => edit(kinds.get(kind)?.() ?? {});
  return <Dropdown label={`Type of ${name}`} value={current} choices={choices} onChange={choose} />;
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
