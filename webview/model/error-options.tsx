import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { errorsOf } from '../../src/core/model/options';
import type { ColumnReport } from '../../src/core/report/report';
import { Dropdown } from '../controls';
import { ColumnPicker } from '../controls/column-picker';
import { Field } from '../controls/layout';
import { edit } from '../host';
import type { ControlProps } from './control-props';

/** Clustered errors wait for the user to name the clusters: no column is a safe guess. */
export function ErrorOptions({
  model,
  report,
  offer,
  columns,
}: Pick<ControlProps, 'model' | 'report' | 'offer'> & { columns: ColumnReport[] }): VNode {
  const [awaiting, setAwaiting] = useState<string>();
  const { kind, cluster, secondCluster } = errorsOf({ ...model, se: model.se ?? report?.model.se });
  useEffect(() => setAwaiting(undefined), [model.se]);
  const noErrors = offer.whyNot.errors;
  // Clusters still decide the folds of cross-validation, so they can be changed all the same.
  const whyNot = cluster === undefined ? noErrors : undefined;
  const note = whyNot ?? (noErrors && `${noErrors}, but cross-validation holds out whole clusters`);

  return (
    <Field label="Standard errors" note={note}>
      <Dropdown
        label="Standard errors"
        value={awaiting ?? kind}
        choices={offer.errors.map(({ name, title, whyNot }) => ({ value: name, label: title, whyNot }))}
        whyNot={whyNot}
        onChange={(se) => {
          const isClustered = offer.errors.some((each) => each.name === se && each.isClustered);
          if (!isClustered) edit({ se, secondCluster: null });
          else if (cluster !== undefined) edit({ se: `${se}:${cluster}` });
          setAwaiting(isClustered && cluster === undefined ? se : undefined);
        }}
      />
      {(awaiting !== undefined || cluster !== undefined) && (
        <ColumnPicker
          label="Cluster by"
          value={cluster}
          none="Choose a column"
          columns={columns}
          spell={(name) => `by ${name}`}
          whyNot={whyNot}
          onChange={(name) => name !== undefined && edit({ se: `${awaiting ?? kind}:${name}` })}
        />
      )}
      {cluster !== undefined && (
        <ColumnPicker
          label="Also cluster by"
          value={secondCluster}
          none="one way"
          columns={columns.filter(({ name }) => name !== cluster)}
          spell={(name) => `and by ${name}`}
          whyNot={noErrors}
          onChange={(name) => edit({ secondCluster: name ?? null })}
        />
      )}
    </Field>
  );
}
