import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../src/core/base/wording';
import { shownColumns, type TableReport } from '../../src/core/report/report';
import { Checkbox, Dropdown, TextField, type Choice } from '../controls';
import { Field } from '../controls/layout';
import { edit } from '../host';
import { ColumnRow } from './column-row';
import type { ControlProps } from './terms-view';

const mostRows = 100;

export function Columns(props: ControlProps): VNode {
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
function GroupRow({ group, model, view }: ControlProps & { group: TableReport['groups'][number] }): VNode {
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
