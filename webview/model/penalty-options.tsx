import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Model } from '../../src/core/model/model';
import { penaltyKinds, penaltyOf, penaltyTitle } from '../../src/core/model/options';
import type { Report } from '../../src/core/report/report';
import { Checkbox, Dropdown, TextField } from '../controls';
import { Field } from '../controls/layout';
import { edit, host } from '../host';

export function PenaltyOptions({
  model,
  report,
  hasIntercept,
}: {
  model: Model;
  report?: Report;
  hasIntercept: boolean;
}): VNode {
  const { kind, alpha, l1Ratio, intercept, standardize } = penaltyOf(model);
  const whyNot = kind === 'none' ? 'Only with a penalty' : undefined;
  const shownAlpha = alpha === 'cv' ? (report?.fit?.crossValidation?.best ?? 1) : alpha;
  const kinds = penaltyKinds.map((value) => ({ value, label: penaltyTitle(value) }));
  return (
    <>
      <Field label="Penalty">
        <Dropdown
          label="Penalty"
          value={kind}
          choices={kinds}
          onChange={(chosen) => edit({ penalty: chosen === 'none' ? null : { kind: chosen } })}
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

function NumberField({
  label,
  value,
  most,
  whyNot,
  onChange,
}: {
  label: string;
  value: number;
  most: number;
  whyNot?: string;
  onChange: (value: number) => void;
}): VNode {
  const [rejected, setRejected] = useState<string>();
  const accept = (text: string): void => {
    const number = text.trim() === '' ? NaN : Number(text.replace(/^0,/, '0.'));
    const isValid = number >= 0 && number <= most;
    setRejected(isValid ? undefined : text);
    if (isValid) onChange(number);
  };
  return (
    <span class="row number-field">
      <TextField label={label} value={String(value)} whyNot={whyNot} onChange={accept} />
      {rejected !== undefined && (
        <span role="alert" class="error-text">
          “{rejected}” is not a number from 0 {most > 1 ? 'up' : 'to 1'}.
        </span>
      )}
    </span>
  );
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
      await host.edit({ penalty: { alpha: Number((10 ** sent).toPrecision(2)) } }, 'alpha');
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
