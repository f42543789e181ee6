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

const elements = [vsCodeButton(), vsCodeCheckbox(), vsCodeDropdown(), vsCodeOption(), vsCodeTextField()];
provideVSCodeDesignSystem().register(...elements);

export interface Choice<Value> {
  value: Value;
  label: string;
  /** Disables it, and says why. */
  whyNot?: string;
}

export interface Control<Value> extends Choice<Value> {
  onChange: (value: Value) => void;
}

function element(tag: string, whyNot: string | undefined, properties: object, children?: ComponentChildren): VNode {
  return h<Record<string, unknown>>(`vscode-${tag}`, { title: whyNot, disabled: !!whyNot, ...properties }, children);
}

const inputOf = (event: Event): HTMLInputElement => event.target as HTMLInputElement;

interface ButtonProps {
  kind?: 'primary' | 'secondary' | 'icon';
  label?: string;
  whyNot?: string;
  onClick: () => unknown;
  children: ComponentChildren;
}

export function Button({ kind = 'secondary', label, whyNot, onClick, children }: ButtonProps): VNode {
  const onclick = (): unknown => whyNot || onClick();
  const properties = { appearance: kind, 'aria-label': label, title: whyNot ?? label, onclick };
  return element('button', whyNot, properties, children);
}

export function Checkbox({ value, label, whyNot, onChange }: Control<boolean>): VNode {
  // The element fires `change` when set from code too.
  const onchange = (event: Event): unknown => inputOf(event).checked === value || onChange(!value);
  return element('checkbox', whyNot, { checked: value, onchange }, label);
}

export function Dropdown<Value>(props: Control<Value> & { choices: Choice<Value>[] }): VNode {
  const { label, value, choices, whyNot, onChange } = props;
  const selected = choices.findIndex((choice) => choice.value === value);
  const onchange = (event: Event): void => {
    const index = Number(inputOf(event).value);
    if (index !== selected) onChange(choices[index].value);
  };
  const options = choices.map((choice, index) => {
    const text = choice.whyNot ? `${choice.label} (${choice.whyNot})` : choice.label;
    return element('option', choice.whyNot, { value: String(index), selected: index === selected }, text);
  });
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
  const properties = { key, 'aria-label': label, value: String(selected), onchange, onKeyDownCapture };
  return element('dropdown', whyNot, properties, options);
}

export interface TextProps extends Choice<string> {
  placeholder?: string;
  onChange?: (value: string) => void;
  onInput?: (value: string) => void;
}

export function TextField({ label, value, placeholder, whyNot, onChange, onInput }: TextProps): VNode {
  const onchange = (event: Event): void => {
    if (onChange) delete (event.currentTarget as HTMLElement).dataset.draft;
    onChange?.(inputOf(event).value);
  };
  const oninput = (event: Event): void => {
    (event.currentTarget as HTMLElement).dataset.draft = 'true';
    onInput?.(inputOf(event).value);
  };
  // The element takes its name only from a visible label, so the input inside it is named directly.
  const ref = (field: HTMLElement | null): void =>
    void requestAnimationFrame(() => field?.shadowRoot?.querySelector('input')?.setAttribute('aria-label', label));
  return element('text-field', whyNot, { value, placeholder, onchange, oninput, ref });
}
