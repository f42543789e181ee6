import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, plural } from '../../src/core/base/wording';
import type { Atom } from '../../src/core/formula/atom';
import type { Signature } from '../../src/core/formula/scope';
import type { ColumnType } from '../../src/core/model/model';
import { columnPatch, type Patch } from '../../src/core/model/patch';
import type { ColumnReport } from '../../src/core/report/report';
import { Button, Checkbox, Dropdown } from '../controls';
import { edit } from '../host';
import { LevelEditor, ReferencePicker } from './levels';
import { functionOf, type ControlProps } from './terms-view';

type Props = ControlProps & { column: ColumnReport };

export function ColumnRow(props: Props): VNode {
  const { column, model, report, view, offer } = props;
  const { name, type, missing, levels, distinct, histogram, range } = column;
  const [isEditing, setEditing] = useState(false);
  const atoms = view.atomsOf(name);
  const factor = report?.design?.factors.find((each) => each.column === name);
  const parts = type === 'date' ? offer.functions.filter(({ menu }) => menu?.type === type) : [];
  return (
    <div class="column" role="group" aria-label={name}>
      <div class="column-name" title={name}>
        <Checkbox
          checked={atoms.length > 0 || view.isAbsorbed(name)}
          whyNot={view.terms ? undefined : 'Choose a target first'}
          onChange={(isIn) => edit(view.setIncluded([name], isIn))}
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
        {(levels ?? parts.length > 0) && (
          <Button
            kind="icon"
            label={levels ? `Order, filter, merge or pool the levels of ${name}` : `Choose parts of ${name}`}
            onClick={() => setEditing(!isEditing)}
          >
            ⋯
          </Button>
        )}
      </div>
      {isEditing && levels && <LevelEditor name={name} levels={levels} model={model} />}
      {isEditing && parts.length > 0 && (
        <div class="level-editor">
          <div class="row">
            {parts.map((part) => (
              <Checkbox
                key={part.name}
                checked={atoms.some((atom) => functionOf(atom) === part.name)}
                onChange={(isIn) => edit(view.toggleForm(name, part, isIn))}
              >
                {part.menu?.title}
              </Checkbox>
            ))}
          </div>
        </div>
      )}
    </div>
  );
}

/** What a column is to the model: its type or, for a number or a date, a function of it. */
function KindPicker({ column: { name, type, histogram }, model, table, view, offer }: Props): VNode {
  const isOverridden = model.columns?.some((choice) => choice.name === name && choice.type);
  const group = table.groups.find((each) => each.isCollapsed && each.name === name);
  // A reference level would outlive its levels.
  const retype = (to: ColumnType | undefined) => (): Patch =>
    columnPatch(model, name, { type: to, reference: undefined });
  const reform = (form: Signature | undefined) => (): Patch => ({
    ...view.setForm(name, form),
    ...columnPatch(model, name, { reference: undefined }),
  });
  const ungroup = (): Patch => ({
    read: { groups: model.read?.groups?.filter((each) => each.name !== name) },
    columns: model.columns?.filter((choice) => choice.name !== name),
    omit: null,
    ...view.regroup([name], group?.columns ?? []),
  });
  const forms = offer.functions.filter(({ menu }) => menu?.type === type);
  const category = offer.functions.find((each) => each.name === 'C');
  const kinds = new Map<string, () => Patch>(
    group
      ? [
          ['indicators', ungroup],
          ['category', retype(undefined)],
        ]
      : histogram
        ? [
            [type, reform(undefined)],
            ...forms.map((form) => [form.menu?.title ?? '', reform(form)] as const),
            ['category', isOverridden ? retype(undefined) : reform(category)],
          ]
        : (['number', 'category', 'tags', type] as const).map((kind) => [kind, retype(kind)] as const),
  );
  const isAbsorbed = view.isAbsorbed(name);
  if (isAbsorbed && !histogram) kinds.set(type, reform(undefined));
  if (type !== 'tags') kinds.set('absorb', () => view.absorb(name));
  const titleOf = (atom: Atom): string => {
    const form = functionOf(atom);
    if (form === undefined) return type;
    return form === category?.name ? 'category' : (forms.find((each) => each.name === form)?.menu?.title ?? 'as typed');
  };
  const titles = new Set(histogram ? view.atomsOf(name).map(titleOf) : []);
  const current = isAbsorbed ? 'absorb' : titles.size > 1 ? 'as typed' : ([...titles].at(0) ?? type);
  return (
    <Dropdown
      label={`Type of ${name}`}
      value={current}
      choices={[...new Set([...kinds.keys(), current])].map((kind) => ({
        value: kind,
        label: kind,
        whyNot: kind === 'absorb' ? offer.whyNot.absorbing : undefined,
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
