import type { VNode } from 'preact';
import { setReference } from '../../src/core/edits/levels';
import { otherNumbers, setTrials, trialsColumn } from '../../src/core/edits/target';
import { coefficientClasses } from '../../src/core/report/headline';
import { Dropdown } from '../controls';
import { Field, NamePicker } from '../controls/fields';
import { edit } from '../host';
import type { ControlProps } from '../shown';

/** How the target is read: its family and link, its classes, and its trials. */
export function FamilyOptions(props: ControlProps): VNode {
  const { model, table, report, view, offer } = props;
  const chosen = model.family === 'auto' ? undefined : model.family;
  const fitted = offer.families.find(({ name }) => name === report?.model.family);
  const family = offer.families.find(({ name }) => name === chosen) ?? fitted;
  const automatic = { value: undefined, label: !chosen && fitted ? `Automatic: ${fitted.purpose}` : 'Automatic' };
  const offered = offer.families.flatMap(({ name, title, purpose, suits, whyNot }) =>
    suits || name === chosen ? { value: name, label: `${title.replace(/ regression$/, '')}: ${purpose}`, whyNot } : [],
  );
  const setFamily = (name: string | undefined): void =>
    edit({ family: name ?? null, link: null, ...((offer.classes?.length ?? 0) > 2 && { positive: null }) });
  const links = [...new Set([...(family?.links ?? []), model.link ?? []].flat())];
  const trials = trialsColumn(view);
  const chooseTrials = (name: string | undefined): void => {
    const own = family?.takesTrials ? family : offer.families.find(({ takesTrials }) => takesTrials);
    const choice = { family: name === undefined ? null : own?.name, link: null };
    edit({ ...choice, ...(offer.trials === 'count' ? setTrials(view, name) : { weights: name ?? null }) });
  };
  return (
    <>
      <Field label="Family">
        <Dropdown label="Family" value={chosen} choices={[automatic, ...offered]} onChange={setFamily} />
        {links.length > 1 && (
          <Dropdown
            label="Link"
            value={model.link ?? links[0]}
            choices={links.map((name) => ({ value: name, label: `${name} link` }))}
            onChange={(link) => edit({ link: link === links[0] ? null : link })}
          />
        )}
      </Field>
      {offer.classes && <ClassOptions {...props} classes={offer.classes} />}
      {offer.trials && (
        <Field label="Trials">
          <NamePicker
            label="Trials"
            value={offer.trials === 'count' ? trials || undefined : family?.takesTrials ? model.weights : undefined}
            none={trials === '' ? 'As in the formula' : 'None'}
            names={otherNumbers(view, table)}
            lead="out of"
            whyNot={view.whyNot}
            onChange={chooseTrials}
          />
        </Field>
      )}
    </>
  );
}

function ClassOptions({ model, report, view, classes }: ControlProps & { classes: string[] }): VNode {
  const { allClasses, referenceClass, classes: pair } = report?.fit ?? {};
  const target = view.terms?.target;
  const hasRest = classes.length > 2 || !!allClasses;
  const singles = classes.map((value) => ({ value, label: hasRest ? `${value} against the rest` : value }));
  const keepsAll = referenceClass === undefined;
  return (
    <Field label={hasRest ? 'Classes' : 'Counts as 1'}>
      <Dropdown
        label="Positive class"
        value={allClasses ? undefined : pair?.[1]}
        choices={hasRest ? [{ value: undefined, label: 'Each class' }, ...singles] : singles}
        onChange={(positive) =>
          edit(positive === undefined ? { positive: null, family: null, link: null } : { positive })
        }
      />
      {report && coefficientClasses(report) && target && (
        <NamePicker
          label="Reference class"
          value={referenceClass}
          none={keepsAll ? 'no reference' : undefined}
          names={classes}
          lead="against"
          whyNot={keepsAll ? 'Under a penalty every class is kept, so none is the reference' : undefined}
          onChange={(name) =>
            edit(setReference(model, target.expression.kind === 'column' ? target.label : target.key, name))
          }
        />
      )}
    </Field>
  );
}
