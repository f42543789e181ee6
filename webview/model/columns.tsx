import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, plural } from '../../src/core/base/wording';
import type { ColumnType, Model } from '../../src/core/model/model';
import { columnPatch } from '../../src/core/model/patch';
import { shownColumns, type ColumnReport, type Report, type TableReport } from '../../src/core/report/report';
import { Button, Checkbox, Dropdown, TextField, type Choice } from '../controls/index';
import { Field } from '../controls/layout';
import { edit } from '../host';
import { LevelEditor, ReferencePicker } from './levels';
import { isCategoricalAtom, type TermsView } from './terms-view';

const mostRows = 100;

interface Props {
  model: Model;
  table: TableReport;
  report?: Report;
  view: TermsView;
}

export function Columns(props: Props): VNode {
  const { table, view } = props;
  const [filter, setFilter] = useState('');
  const target = view.terms?.target;
  const matching = shownColumns(table).filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
  const isPlain = target?.expression.kind === 'column';
  const targets = matching
    .filter(({ type }) => type !== 'text')
    .slice(0, 5 * mostRows)
    .map(({ name }): Choice<string | undefined> => ({ value: name, label: name }));
  const current = isPlain ? target.label : undefined;
  if (!targets.some(({ value }) => value === current))
    targets.unshift({ value: current, label: target?.label ?? 'Choose a column' });
  const groupOf = new Map(
    table.groups
      .filter(({ isCollapsed, columns }) => !isCollapsed && !columns.some((name) => target?.sources.includes(name)))
      .flatMap((group) => group.columns.map((name) => [name, group])),
  );
  // A filter reaches single members of a group.
  const predictors = [
    ...new Set(
      matching
        .filter(({ name }) => !target?.sources.includes(name))
        .map((column) => (!filter && groupOf.get(column.name)) || column),
    ),
  ];
  return (
    <>
      <Field label="Target">
        <Dropdown
          label="Target"
          value={current}
          choices={targets}
          onChange={(name) => name !== undefined && edit(view.setTarget(name))}
        />
        {table.columns.length > 12 && (
          <TextField label="Filter columns" placeholder="Filter columns" value={filter} onInput={setFilter} />
        )}
      </Field>
      <div class="columns">
        {predictors
          .slice(0, mostRows)
          .map((entry) =>
            'columns' in entry ? (
              <GroupRow key={entry.name} group={entry} {...props} />
            ) : (
              <ColumnRow key={entry.name} column={entry} {...props} />
            ),
          )}
      </div>
      {predictors.length > mostRows && (
        <p class="muted">{plural(predictors.length - mostRows, 'more column')}: filter to reach them.</p>
      )}
    </>
  );
}

/** Columns of 0 and 1 that are the levels of one category. */
function GroupRow({ group, model, view }: Props & { group: TableReport['groups'][number] }): VNode {
  const { name, columns, other } = group;
  const used = columns.filter((member) => view.atomsOf(member).length > 0);
  const collapse = (): void => {
    const stored = { name, columns, ...(other && { other }) };
    edit({ read: { groups: [...(model.read?.groups ?? []), stored] }, omit: null, ...view.regroup(columns, [name]) });
  };
  return (
    <div class="column" role="group" aria-label={name}>
      <div class="column-name" title={columns.join(', ')}>
        <Checkbox
          checked={used.length > 0}
          whyNot={view.terms ? undefined : 'Choose a target first'}
          onChange={(isIn) => edit(view.setIncluded(columns, isIn))}
        >
          {name}
        </Checkbox>
      </div>
      <Dropdown
        label={`Type of ${name}`}
        value="indicators"
        choices={['indicators', 'category'].map((kind) => ({ value: kind, label: kind }))}
        onChange={collapse}
      />
      <div class="column-detail muted small clip">
        {used.length > 0 && used.length < columns.length ? `${used.length} of ` : ''}
        {plural(columns.length, 'column')}
        {other ? ', one level dropped' : ''}
      </div>
    </div>
  );
}

function ColumnRow({ column, model, table, report, view }: Props & { column: ColumnReport }): VNode {
  const { name, type, missing, levels, distinct, histogram, range } = column;
  const [isEditing, setEditing] = useState(false);
  const atoms = view.atomsOf(name);
  const factor = report?.design?.factors.find((each) => each.column === name);
  const isWrapped = histogram && atoms.some(isCategoricalAtom);
  const isOverridden = model.columns?.some((choice) => choice.name === name && choice.type);
  const group = table.groups.find((each) => each.isCollapsed && each.name === name);
  const kinds: (ColumnType | 'indicators')[] = group
    ? ['indicators', 'category']
    : [...new Set<ColumnType>([type === 'date' ? type : 'number', 'category', histogram ? type : 'tags', type])];
  const setKind = (kind: ColumnType | 'indicators'): void => {
    if (kind === 'indicators')
      edit({
        read: { groups: model.read?.groups?.filter((each) => each.name !== name) },
        columns: model.columns?.filter((choice) => choice.name !== name),
        omit: null,
        ...view.regroup([name], group?.columns ?? []),
      });
    // A reference level would outlive its levels.
    else if (histogram && !isOverridden)
      edit({
        ...view.setCategorical(name, kind === 'category'),
        ...columnPatch(model, name, { reference: undefined }),
      });
    else
      edit(
        columnPatch(model, name, { type: histogram && kind === 'category' ? undefined : kind, reference: undefined }),
      );
  };
  return (
    <div class="column" role="group" aria-label={name}>
      <div class="column-name" title={name}>
        <Checkbox
          checked={atoms.length > 0}
          whyNot={view.terms ? undefined : 'Choose a target first'}
          onChange={(isIn) => edit(view.setIncluded([name], isIn))}
        >
          {name}
        </Checkbox>
        {missing > 0 && <span class="muted small">{plural(missing, 'gap')}</span>}
      </div>
      <Dropdown
        label={`Type of ${name}`}
        value={isWrapped ? 'category' : type}
        choices={kinds.map((kind) => ({ value: kind, label: kind }))}
        onChange={setKind}
      />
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
        {levels && (
          <Button kind="icon" label={`Merge or pool the levels of ${name}`} onClick={() => setEditing(!isEditing)}>
            ⋯
          </Button>
        )}
      </div>
      {isEditing && levels && <LevelEditor name={name} levels={levels} model={model} />}
    </div>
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
