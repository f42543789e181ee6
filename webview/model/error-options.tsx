import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Model } from '../../src/core/model/model';
import { errorsOf, penaltyOf, type ErrorKind } from '../../src/core/model/options';
import type { ColumnReport } from '../../src/core/report/report';
import { choicesOf, Dropdown } from '../controls/index';
import { Field } from '../controls/layout';
import { edit } from '../host';

/** Clustered errors wait for the user to name the clusters: no column is a safe guess. */
export function ErrorOptions({ model, columns }: { model: Model; columns: ColumnReport[] }): VNode {
  const [awaitsColumn, setAwaitsColumn] = useState(false);
  const { kind, cluster, secondCluster } = errorsOf(model);
  useEffect(() => setAwaitsColumn(false), [model.se]);
  const noErrors = penaltyOf(model).alpha === 0 ? undefined : 'A penalised fit has no standard errors';
  // Clusters still decide the folds of cross-validation, so they can be changed under a penalty.
  const whyNot = cluster === undefined ? noErrors : undefined;
  const note = whyNot ?? (noErrors && `${noErrors}, but cross-validation holds out whole clusters`);
  const names = [...new Set([cluster, ...columns.map(({ name }) => name)])];
  return (
    <Field label="Standard errors" note={note}>
      <Dropdown
        label="Standard errors"
        value={awaitsColumn ? 'cluster' : kind}
        choices={choicesOf<ErrorKind>({
          classical: 'Classical',
          hc1: 'Robust (HC1)',
          hc3: 'Robust (HC3)',
          cluster: 'Clustered',
        })}
        whyNot={whyNot}
        onChange={(se) => {
          setAwaitsColumn(se === 'cluster');
          if (se !== 'cluster') edit({ se: se === 'classical' ? null : se, secondCluster: null });
        }}
      />
      {(awaitsColumn || cluster !== undefined) && (
        <Dropdown
          label="Cluster by"
          value={cluster}
          choices={names.map((name) => ({ value: name, label: name === undefined ? 'Choose a column' : `by ${name}` }))}
          whyNot={whyNot}
          onChange={(name) => name !== undefined && edit({ se: `cluster:${name}` })}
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
