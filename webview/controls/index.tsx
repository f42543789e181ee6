import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextField,
} from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren, type VNode } from 'preact';

// The toolkit is archived upstream, and only this file knows of it.

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeCheckbox(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodeTextField(),
);

const element = (tag: string, properties: Record<string, unknown>, ...children: ComponentChildren[]): VNode =>
  h(`vscode-${tag}`, properties, ...children);
const valueOf = (event: Event): string => (event.target as HTMLInputElement).value;

/** `whyNot` disables a control and says why. */
interface Disabling {
  whyNot?: string;
}

export function Button(
  props: Disabling & {
    kind?: 'primary' | 'secondary' | 'icon';
    label?: string;
    onClick: () => void;
    children: ComponentChildren;
  },
): VNode {
  const { kind = 'secondary', label, whyNot, onClick, children } = props;
  return element(
    'button',
    {
      appearance: kind,
      'aria-label': label,
      title: whyNot ?? label,
      disabled: !!whyNot,
      onclick: () => whyNot || onClick(),
    },
    children,
  );
}

export function Checkbox({
  checked,
  whyNot,
  onChange,
  children,
}: Disabling & { checked: boolean; onChange: (checked: boolean) => void; children: ComponentChildren }): VNode {
  // The element fires `change` when set from code too.
  const onchange = (event: Event): unknown =>
    (event.target as HTMLInputElement).checked === checked || onChange(!checked);
  return element('checkbox', { checked, title: whyNot, disabled: !!whyNot, onchange }, children);
}

export interface Choice<Value> extends Disabling {
  value: Value;
  label: string;
}

export function choicesOf<Value extends string>(labels: Record<Value, string>): Choice<Value>[] {
  return (Object.keys(labels) as Value[]).map((value) => ({ value, label: labels[value] }));
}

export function Dropdown<Value>({
  label,
  value,
  choices,
  whyNot,
  onChange,
}: Disabling & { label: string; value: Value; choices: Choice<Value>[]; onChange: (value: Value) => void }): VNode {
  const selected = choices.findIndex((choice) => choice.value === value);
  const onchange = (event: Event): unknown =>
    Number(valueOf(event)) === selected || onChange(choices[Number(valueOf(event))].value);
  const options = choices.map((choice, index) =>
    element(
      'option',
      { value: String(index), selected: index === selected, disabled: !!choice.whyNot, title: choice.whyNot },
      choice.whyNot ? `${choice.label} (${choice.whyNot})` : choice.label,
    ),
  );
  // On its own the element would choose at each key while it is closed, and on Escape.
  const onKeyDownCapture = (event: KeyboardEvent): void => {
    const own = event.currentTarget as HTMLElement & { open: boolean; selectedIndex: number };
    const isMove = /^(Arrow(Up|Down)|Home|End)$/.test(event.key);
    if (event.key === 'Escape') own.selectedIndex = selected;
    if (own.open || event.ctrlKey || event.metaKey || !(isMove || /^\S$/.test(event.key))) return;
    own.open = true;
    if (!isMove) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  // The element selects its first option when its options change, so it is made anew then.
  const key = JSON.stringify(choices);
  return element(
    'dropdown',
    {
      key,
      'aria-label': label,
      title: whyNot,
      disabled: !!whyNot,
      value: String(selected),
      onchange,
      onKeyDownCapture,
    },
    options,
  );
}

export function TextField(
  props: Disabling & {
    label: string;
    value: string;
    placeholder?: string;
    onChange?: (value: string) => void;
    onInput?: (value: string) => void;
  },
): VNode {
  const { label, value, placeholder, whyNot, onChange, onInput } = props;
  const handlers = {
    onchange: (event: Event) => {
      if (onChange) delete (event.currentTarget as HTMLElement).dataset.draft;
      onChange?.(valueOf(event));
    },
    oninput: (event: Event) => {
      (event.currentTarget as HTMLElement).dataset.draft = 'true';
      onInput?.(valueOf(event));
    },
  };
  return element('text-field', {
    value,
    placeholder,
    title: whyNot,
    disabled: !!whyNot,
    ...handlers,
    ref: (field: HTMLElement | null) => nameInput(field, label),
  });
}

/** The element takes its name only from a visible label, so the input inside it is named directly. */
function nameInput(field: HTMLElement | null, label: string): void {
  requestAnimationFrame(() => field?.shadowRoot?.querySelector('input')?.setAttribute('aria-label', label));
}
