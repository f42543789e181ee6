import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../src/core/base/wording';
import { atomsOf } from '../../src/core/edits/formula-view';
import type { Group } from '../../src/core/model/model';
import { shownColumns } from '../../src/core/report/report';
import { Filter, matching } from '../controls/fields';
import type { ControlProps } from '../shown';
import { ColumnRow, GroupRow } from './column-row';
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
  const withTarget = table.groups.filter((group) => group.isCollapsed && hasTarget(group));
  const hidden = [...taken, ...withTarget.map(({ name }) => name)];
  const columns = matching(shownColumns({ ...table, groups }), filter);
  const groupOf = new Map(
    groups.filter(({ isCollapsed }) => !isCollapsed).flatMap((group) => group.columns.map((name) => [name, group])),
  );
  // A filter reaches single members of a group.
  const predictors = new Set(
    columns.flatMap((column) => (hidden.includes(column.name) ? [] : (!filter && groupOf.get(column.name)) || column)),
  );
  const rows = [...predictors].slice(0, mostRows).map((entry) => {
    if ('columns' in entry) return <GroupRow key={entry.name} group={entry} view={view} />;
    return <ColumnRow key={entry.name} column={entry} {...props} />;
  });
  const isLong = table.columns.length > 12;
  const more = predictors.size - rows.length;
  return (
    <>
      {view.whyNot && <p class="muted">{view.whyNot}.</p>}
      <div inert={!!view.whyNot}>
        <TargetPicker {...props} columns={columns} />
        {isLong && <Filter of="columns" value={filter} onInput={setFilter} />}
        <div class={isLong ? 'many-columns' : undefined}>{rows}</div>
      </div>
      {more > 0 && <p class="muted">{plural(more, 'more column')}: filter to reach them.</p>}
    </>
  );
}
