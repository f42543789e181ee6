import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../src/core/base/wording';
import { atomsOf } from '../../src/core/edits/formula-view';
import { setCollapsed, setIncluded } from '../../src/core/edits/terms';
import type { Group } from '../../src/core/model/model';
import { shownColumns, type TableReport } from '../../src/core/report/report';
import { Checkbox, Dropdown, TextField } from '../controls';
import { edit } from '../host';
import { ColumnRow } from './column-row';
import type { ControlProps } from './control-props';
import { TargetPicker } from './target';

const mostRows = 100;

export function Columns(props: ControlProps): VNode {
  const { table, view } = props;
  const [filter, setFilter] = useState('');
  const taken = view.terms?.target.sources ?? [];
  const hasTarget = ({ columns }: Group): boolean => columns.some((name) => taken.includes(name));
  // A group of which the target is a member would give it away, so its members stand alone, as do those in the formula.
  const groups = table.groups.filter(
    (group) =>
      !hasTarget(group) && !(group.isCollapsed && group.columns.some((name) => atomsOf(view, name).length > 0)),
  );
  const hidden = [
    ...taken,
    ...table.groups.filter((group) => group.isCollapsed && hasTarget(group)).map(({ name }) => name),
  ];
  const matching = shownColumns({ ...table, groups }).filter(({ name }) =>
    name.toLowerCase().includes(filter.toLowerCase()),
  );
  const groupOf = new Map(
    groups.filter(({ isCollapsed }) => !isCollapsed).flatMap((group) => group.columns.map((name) => [name, group])),
  );
  // A filter reaches single members of a group.
  const predictors = [
    ...new Set(
      matching
        .filter(({ name }) => !hidden.includes(name))
        .map((column) => (!filter && groupOf.get(column.name)) || column),
    ),
  ];
  return (
    <>
      {view.whyNot && <p class="muted">{view.whyNot}.</p>}
      <div inert={!!view.whyNot}>
        <TargetPicker {...props} columns={matching} />
        {table.columns.length > 12 && (
          <TextField label="Filter columns" placeholder="Filter columns" value={filter} onInput={setFilter} />
        )}
        <div class={`columns ${table.columns.length > 12 ? 'many' : ''}`}>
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
      </div>
      {predictors.length > mostRows && (
        <p class="muted">{plural(predictors.length - mostRows, 'more column')}: filter to reach them.</p>
      )}
    </>
  );
}

/** Columns of 0 and 1 that are the levels of one category. */
function GroupRow({ group, view }: ControlProps & { group: TableReport['groups'][number] }): VNode {
  const { name, columns, other } = group;
  const used = columns.filter((member) => atomsOf(view, member).length > 0);

  return (
    <div class="column" role="group" aria-label={name}>
      <div class="column-name" title={columns.join(', ')}>
        <Checkbox
          checked={used.length > 0}
          whyNot={view.terms ? undefined : 'Choose a target first'}
          onChange={(isIn) => edit(setIncluded(view, columns, isIn))}
        >
          {name}
        </Checkbox>
      </div>
      <Dropdown
        label={`Type of ${name}`}
        value="indicators"
        choices={['indicators', 'category'].map((kind) => ({ value: kind, label: kind }))}
        onChange={() => edit(setCollapsed(view, group, true))}
      />
      <div class="column-detail muted small clip">
        {used.length > 0 && used.length < columns.length ? `${used.length} of ` : ''}
        {plural(columns.length, 'column')}
        {other ? ', one level dropped' : ''}
      </div>
    </div>
  );
}
