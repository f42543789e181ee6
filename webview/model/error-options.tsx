import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { errorsOf } from '../../src/core/model/options';
import type { ColumnReport } from '../../src/core/report/report';
import { Dropdown } from '../controls';
import { Field } from '../controls/layout';
import { edit } from '../host';
import type { ControlProps } from './terms-view';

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
  const names = [...new Set([cluster, ...columns.map(({ name }) => name)])];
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
        <Dropdown
          label="Cluster by"
          value={cluster}
          choices={names.map((name) => ({ value: name, label: name === undefined ? 'Choose a column' : `by ${name}` }))}
          whyNot={whyNot}
          onChange={(name) => name !== undefined && edit({ se: `${awaiting ?? kind}:${name}` })}
        />
      )}
      {cluster !== undefined && (
        <Dropdown
          label="Also cluster by"
          value={secondCluster}
          choices={[...new Set([undefined, secondCluster, ...names])]
            .filter((name) => name !== cluster)
            .map((name) => ({ value: name, label: name === undefined ? 'one way' : `and by ${name}` }))}
          whyNot={noErrors}
          onChange={(name) => edit({ secondCluster: name ?? null })}
        />
      )}
    </Field>
  );
}
