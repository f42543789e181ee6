import type { VNode } from 'preact';
import { setReference } from '../../src/core/edits/levels';
import { setTrials, trialsColumn } from '../../src/core/edits/target';
import { coefficientClasses } from '../../src/core/report/headline';
import type { FamilyChoice } from '../../src/core/report/offer';
import { Dropdown } from '../controls';
import { ColumnPicker } from '../controls/column-picker';
import { Field } from '../controls/layout';
import { edit } from '../host';
import type { ControlProps } from './control-props';

/** How the target is read: its family and link, its classes, and its trials. */
export function FamilyOptions({ model, table, report, view, offer }: ControlProps): VNode {
  const fitted = offer.families.find(({ name }) => name === report?.model.family);
  const family = offer.families.find(({ name }) => name === model.family) ?? fitted;
  const offered = offer.families.filter(({ name, suits }) => suits || name === model.family);
  const links = [...new Set([...(family?.links ?? []), model.link ?? []].flat())];
  const shortTitle = ({ title }: FamilyChoice): string => title.replace(/ regression$/, '');
  const trials = trialsColumn(view);
  const isAutomatic = (model.family ?? 'auto') === 'auto';
  return (
    <>
      <Field label="Family">
        <Dropdown
          label="Family"
          value={isAutomatic ? undefined : model.family}
          choices={[
            { value: undefined, label: isAutomatic && fitted ? `Automatic: ${fitted.purpose}` : 'Automatic' },
            ...offered.map((each) => ({
              value: each.name,
              label: `${shortTitle(each)}: ${each.purpose}`,
              whyNot: each.whyNot,
            })),
          ]}
          onChange={(name) =>
            edit({ family: name ?? null, link: null, ...((offer.classes?.length ?? 0) > 2 && { positive: null }) })
          }
        />
        {links.length > 1 && (
          <Dropdown
            label="Link"
            value={model.link ?? links[0]}
            choices={links.map((name) => ({ value: name, label: `${name} link` }))}
            onChange={(link) => edit({ link: link === links[0] ? null : link })}
          />
        )}
      </Field>
      {offer.classes && <ClassOptions model={model} report={report} view={view} classes={offer.classes} />}
      {offer.trials && (
        <Field label="Trials">
          <ColumnPicker
            label="Trials"
            value={offer.trials === 'count' ? trials || undefined : family?.takesTrials ? model.weights : undefined}
            none={trials === '' ? 'As in the formula' : 'None'}
            columns={table.columns.filter(
              ({ type, name }) => type === 'number' && !view.terms?.target.sources.includes(name),
            )}
            spell={(name) => `out of ${name}`}
            whyNot={view.whyNot}
            onChange={(name) => {
              const own = family?.takesTrials ? family : offer.families.find(({ takesTrials }) => takesTrials);
              const choice = { family: name === undefined ? null : own?.name, link: null };
              edit({ ...choice, ...(offer.trials === 'count' ? setTrials(view, name) : { weights: name ?? null }) });
            }}
          />
        </Field>
      )}
    </>
  );
}

function ClassOptions({
  model,
  report,
  view,
  classes,
}: Pick<ControlProps, 'model' | 'report' | 'view'> & { classes: string[] }): VNode {
  const { allClasses, referenceClass, classes: pair } = report?.fit ?? {};
  const target = view.terms?.target;
  const hasRest = classes.length > 2 || !!allClasses;
  return (
    <Field label={hasRest ? 'Classes' : 'Counts as 1'}>
      <Dropdown
        label="Positive class"
        value={allClasses ? undefined : pair?.[1]}
        choices={[
          ...(hasRest ? [{ value: undefined, label: 'Each class' }] : []),
          ...classes.map((value) => ({ value, label: hasRest ? `${value} against the rest` : value })),
        ]}
        onChange={(positive) =>
          edit(positive === undefined ? { positive: null, family: null, link: null } : { positive })
        }
      />
      {report && coefficientClasses(report) && target && (
        <Dropdown
          label="Reference class"
          value={referenceClass}
          choices={
            referenceClass === undefined
              ? [{ value: undefined, label: 'no reference' }]
              : classes.map((value) => ({ value, label: `against ${value}` }))
          }
          whyNot={
            referenceClass === undefined ? 'Under a penalty every class is kept, so none is the reference' : undefined
          }
          onChange={(reference) =>
            reference !== undefined &&
            edit(setReference(model, target.expression.kind === 'column' ? target.label : target.key, reference))
          }
        />
      )}
    </Field>
  );
}
