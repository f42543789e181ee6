import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Model } from '../../src/core/model/model';
import { type PenaltyKind, penaltyKinds, penaltyOf, penaltyTitle } from '../../src/core/model/options';
import type { Patch } from '../../src/core/model/patch';
import { Checkbox, Dropdown } from '../controls';
import { Field } from '../controls/layout';
import { NumberField } from '../controls/number-field';
import { edit, host } from '../host';
import type { ControlProps } from './control-props';

export function PenaltyOptions({
  model,
  report,
  offer,
  hasIntercept,
}: Pick<ControlProps, 'model' | 'report' | 'offer'> & { hasIntercept: boolean }): VNode {
  const { kind, alpha, l1Ratio, intercept, standardize } = penaltyOf(model);
  const whyNot = kind === 'none' ? 'Only with a penalty' : undefined;
  const shownAlpha = whyNot ? 1 : alpha === 'cv' ? (report?.fit?.crossValidation?.best ?? 1) : alpha;
  const kinds = penaltyKinds.map((value) => ({ value, label: penaltyTitle(value), whyNot: offer.whyNot[value] }));
  return (
    <>
      <Field label="Penalty">
        <Dropdown
          label="Penalty"
          value={kind}
          choices={kinds}
          onChange={(chosen) =>
            edit({ penalty: chosen === 'none' ? null : { kind: chosen, ...startingAlpha(chosen, model) } })
          }
        />
        {kind === 'elastic-net' && (
          <span class="row">
            ρ{' '}
            <NumberField
              label="Lasso share"
              value={l1Ratio}
              most={1}
              onChange={(share) => edit({ penalty: { l1Ratio: share } })}
            />
          </span>
        )}
      </Field>
      <Field label="Strength α" note={whyNot}>
        <NumberField
          label="Alpha"
          value={shownAlpha}
          most={1e100}
          whyNot={whyNot}
          onChange={(strength) => edit({ penalty: { alpha: strength } })}
        />
        <AlphaSlider alpha={shownAlpha} whyNot={whyNot} />
        {!whyNot && (
          <>
            <Checkbox
              checked={alpha === 'cv'}
              onChange={(isOn) => edit({ penalty: { alpha: isOn ? 'cv' : shownAlpha } })}
            >
              Cross-validate
            </Checkbox>
            <Checkbox checked={standardize} onChange={(isOn) => edit({ penalty: { standardize: isOn || null } })}>
              Standardise
            </Checkbox>
            <Checkbox
              checked={intercept}
              whyNot={hasIntercept ? undefined : 'The model has no intercept'}
              onChange={(isOn) => edit({ penalty: { intercept: isOn || null } })}
            >
              Penalise intercept
            </Checkbox>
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
