import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Model } from '../../src/core/model/model';
import { type PenaltyKind, penaltyKinds, penaltyOf, penaltyTitle } from '../../src/core/model/options';
import type { Patch } from '../../src/core/model/patch';
import { Checkbox, Dropdown } from '../controls';
import { Field, NumberField } from '../controls/fields';
import { edit, host } from '../host';
import type { ControlProps } from '../shown';

export function PenaltyOptions({ model, report, view, offer }: ControlProps): VNode {
  const { kind, alpha, l1Ratio, intercept, standardize } = penaltyOf(model);
  const whyNot = kind === 'none' ? 'Only with a penalty' : undefined;
  const strength = whyNot ? 1 : alpha === 'cv' ? (report?.fit?.crossValidation?.best ?? 1) : alpha;
  const kinds = penaltyKinds.map((value) => ({ value, label: penaltyTitle(value), whyNot: offer.whyNot[value] }));
  const set = (penalty: Patch['penalty']): void => edit({ penalty });
  const setKind = (to: PenaltyKind): void => set(to === 'none' ? null : { kind: to, ...startingAlpha(to, model) });
  return (
    <>
      <Field label="Penalty">
        <Dropdown label="Penalty" value={kind} choices={kinds} onChange={setKind} />
        {kind === 'elastic-net' && (
          <span class="row">
            ρ <NumberField label="Lasso share" value={l1Ratio} most={1} onChange={(to) => set({ l1Ratio: to })} />
          </span>
        )}
      </Field>
      <Field label="Strength α" note={whyNot}>
        <NumberField
          label="Alpha"
          value={strength}
          most={1e100}
          whyNot={whyNot}
          onChange={(to) => set({ alpha: to })}
        />
        <AlphaSlider alpha={strength} whyNot={whyNot} />
        {!whyNot && (
          <>
            <Checkbox
              label="Cross-validate"
              value={alpha === 'cv'}
              onChange={(isOn) => set({ alpha: isOn ? 'cv' : strength })}
            />
            <Checkbox label="Standardise" value={standardize} onChange={(isOn) => set({ standardize: isOn || null })} />
            <Checkbox
              label="Penalise intercept"
              value={intercept}
              whyNot={view.terms?.intercept === false ? 'The model has no intercept' : undefined}
              onChange={(isOn) => set({ intercept: isOn || null })}
            />
          </>
        )}
      </Field>
    </>
  );
}

/** No one α suits every lasso, so it starts at the cross-validated one. Ridge's α is on another scale, and does not carry over. */
function startingAlpha(kind: PenaltyKind, model: Model): Patch['penalty'] {
  const [before, after] = [model, { ...model, penalty: { kind } }].map((each) => penaltyOf(each).isPerRow);
  return before === after ? {} : { alpha: after ? 'cv' : null };
}

/** Refits while it is dragged: each position is sent as soon as the fit before it has ended. */
function AlphaSlider({ alpha, whyNot }: { alpha: number; whyNot?: string }): VNode {
  const drag = useRef<{ position?: number; isSending: boolean }>({ isSending: false }).current;
  const move = async (position: number): Promise<void> => {
    drag.position = position;
    if (drag.isSending) return;
    drag.isSending = true;
    for (let sent; sent !== drag.position;) {
      sent = drag.position;
      await host.edit({ penalty: { alpha: Number((10 ** sent).toPrecision(2)) } }, { gesture: 'alpha' });
    }
    drag.isSending = false;
  };
  const value = drag.isSending ? drag.position : Math.log10(alpha || 1e-5);
  return (
    <input
      type="range"
      aria-label="Alpha slider"
      aria-valuetext={String(alpha)}
      min="-5"
      max="5"
      step="0.1"
      value={value}
      disabled={!!whyNot}
      onInput={({ currentTarget }) => void move(currentTarget.valueAsNumber)}
    />
  );
}
