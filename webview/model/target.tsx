import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { functionOf } from '../../src/core/edits/formula-view';
import * as edits from '../../src/core/edits/target';
import type { ColumnReport } from '../../src/core/report/report';
import { Button, Checkbox } from '../controls';
import { Field, NamePicker } from '../controls/fields';
import { edit } from '../host';
import type { ControlProps } from '../shown';
import { LevelEditor } from './levels';

/** The target, with what can be said of a target of its kind: a logarithm, an exposure, or the order of its levels. */
export function TargetPicker(props: ControlProps & { columns: ColumnReport[] }): VNode {
  const { model, table, view, offer, columns } = props;
  const [isEditing, setEditing] = useState(false);
  const target = view.terms?.target;
  const column = table.columns.find(({ name }) => name === edits.targetColumn(view));
  const form = target && functionOf(target);
  // Of a target that is a plain number.
  const least = form === undefined && column?.type === 'number' ? parseFloat(column.range?.[0] ?? '') : NaN;
  const setLogged = (isOn: boolean): void => edit(edits.setLogged(view, isOn));
  const exposure = edits.exposureColumn(view);
  const ended = edits.endedColumn(view);
  const endings = table.columns.filter(
    ({ name, levels, range: ends }) =>
      name !== column?.name && (levels?.length === 2 || ['0,1', '1,2'].includes(ends?.join() ?? '')),
  );
  const mayBeDuration = least >= 0 && exposure === undefined && offer.classes === undefined;
  return (
    <div class="target">
      <Field label="Target">
        <NamePicker
          label="Target"
          value={column?.name}
          none={column || !target ? 'Choose a column' : target.label}
          names={columns.filter(({ type }) => type !== 'text')}
          onChange={(name) => name !== undefined && edit(edits.setTarget(view, name))}
        />
        {(form === 'log' || least > 0) && <Checkbox label="log" value={form === 'log'} onChange={setLogged} />}
        {column?.levels && (
          <Button kind="icon" label={`Levels of ${column.name}`} onClick={() => setEditing(!isEditing)}>
            ⋯
          </Button>
        )}
        {(exposure !== undefined || (offer.trials === 'count' && form === undefined)) && (
          <NamePicker
            label="Exposure"
            value={exposure}
            none="no exposure"
            names={edits.otherNumbers(view, table)}
            lead="per"
            onChange={(name) => edit(edits.setExposure(view, name))}
          />
        )}
        {(ended !== undefined || (mayBeDuration && endings.length > 0)) && (
          <NamePicker
            label="Ended if"
            value={ended}
            none="ended if…"
            names={endings}
            lead="ended if"
            onChange={(name) => edit(edits.setEnded(view, name))}
          />
        )}
      </Field>
      {isEditing && column?.levels && (
        <div class="level-editor">
          <LevelEditor column={column} model={model} />
        </div>
      )}
    </div>
  );
}
