import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { functionOf } from '../../src/core/edits/formula-view';
import {
  endedColumn,
  exposureColumn,
  setEnded,
  setExposure,
  setLogged,
  setTarget,
  targetColumn,
} from '../../src/core/edits/target';
import type { ColumnReport } from '../../src/core/report/report';
import { Button, Checkbox } from '../controls';
import { ColumnPicker } from '../controls/column-picker';
import { Field } from '../controls/layout';
import { edit } from '../host';
import type { ControlProps } from './control-props';
import { LevelEditor } from './levels';

/** The target, with what can be said of a target of its kind: a logarithm, an exposure, or the order of its levels. */
export function TargetPicker({
  model,
  table,
  view,
  offer,
  columns,
}: ControlProps & { columns: ColumnReport[] }): VNode {
  const [isEditing, setEditing] = useState(false);
  const target = view.terms?.target;
  const column = table.columns.find(({ name }) => name === targetColumn(view));
  const form = target && functionOf(target);
  const canLog =
    form === 'log' || (form === undefined && column?.type === 'number' && parseFloat(column.range?.[0] ?? '') > 0);
  const others = table.columns.filter(({ name, type }) => type === 'number' && !target?.sources.includes(name));
  const exposure = exposureColumn(view);
  const ended = endedColumn(view);
  const endings = table.columns.filter(
    ({ name, levels, range: ends }) =>
      name !== column?.name && (levels?.length === 2 || ['0,1', '1,2'].includes(ends?.join() ?? '')),
  );
  const mayBeDuration =
    form === undefined &&
    exposure === undefined &&
    column?.type === 'number' &&
    parseFloat(column.range?.[0] ?? '') >= 0 &&
    offer.classes === undefined;
  return (
    <div class="target">
      {' '}
      <Field label="Target">
        <ColumnPicker
          label="Target"
          value={column?.name}
          none={column || !target ? 'Choose a column' : target.label}
          columns={columns.filter(({ type }) => type !== 'text')}
          onChange={(name) => name !== undefined && edit(setTarget(view, name))}
        />
        {canLog && (
          <Checkbox checked={form === 'log'} onChange={(isOn) => edit(setLogged(view, isOn))}>
            log
          </Checkbox>
        )}
        {column?.levels && (
          <Button kind="icon" label={`Levels of ${column.name}`} onClick={() => setEditing(!isEditing)}>
            ⋯
          </Button>
        )}
        {(exposure !== undefined || (offer.trials === 'count' && form === undefined)) && (
          <ColumnPicker
            label="Exposure"
            value={exposure}
            none="no exposure"
            columns={others}
            spell={(name) => `per ${name}`}
            onChange={(name) => edit(setExposure(view, name))}
          />
        )}
        {(ended !== undefined || (mayBeDuration && endings.length > 0)) && (
          <ColumnPicker
            label="Ended if"
            value={ended}
            none="ended if…"
            columns={endings}
            spell={(name) => `ended if ${name}`}
            onChange={(name) => edit(setEnded(view, name))}
          />
        )}
      </Field>
      {isEditing && column?.levels && (
        <div class="level-editor">
          <LevelEditor column={column} model={model} />
        </div>
      )}{' '}
    </div>
  );
}
