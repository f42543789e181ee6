import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Choice, type Control, Dropdown, TextField, type TextProps } from './index';

/** A labelled control in a grid of them, with a note such as why it is disabled. */
export function Field({ label, note, children }: { label: string; note?: string; children: ComponentChildren }): VNode {
  return (
    <div class="field">
      <span class="field-label">{label}</span>
      <div class="field-controls row">
        {children}
        {note && <span class="muted small">{note}</span>}
      </div>
    </div>
  );
}

const mostListed = 500;

interface NameProps extends Control<string | undefined> {
  names: (string | { name: string })[];
  /** A word before each name, as in "by city". */
  lead?: string;
  /** What it is called to choose none, if that is a choice. */
  none?: string;
}

/** A choice among the first of some names, which may be many. */
export function NamePicker({ names, lead, none, ...control }: NameProps): VNode {
  const first = names.slice(0, mostListed).map((each) => (typeof each === 'string' ? each : each.name));
  const choices = [...new Set([undefined, ...first, control.value])].flatMap((value): Choice<string | undefined>[] => {
    if (value === undefined) return none === undefined ? [] : [{ value, label: none }];
    return [{ value, label: lead ? `${lead} ${value}` : value }];
  });
  return <Dropdown {...control} choices={choices} />;
}

/** A field that narrows a list as it is typed in. */
export function Filter({ of, ...field }: Omit<TextProps, 'label'> & { of: string }): VNode {
  return <TextField label={`Filter ${of}`} placeholder={`Filter ${of}`} {...field} />;
}

export function matching<Item extends { name: string }>(items: Item[], filter: string): Item[] {
  return items.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
}

interface ParsedProps<Value> extends Control<Value> {
  placeholder?: string;
  wants: string;
  /** NaN rejects the text. */
  parse: (text: string) => Value;
}

/** A field that keeps a text which it cannot read, and says what it `wants`. */
export function ParsedField<Value extends number | undefined>(props: ParsedProps<Value>): VNode {
  const { value, wants, parse, onChange, ...control } = props;
  const [rejected, setRejected] = useState<string>();
  useEffect(() => setRejected(undefined), [value]);
  const accept = (typed: string): void => {
    const parsed = parse(typed);
    setRejected(Number.isNaN(parsed) ? typed : undefined);
    if (!Number.isNaN(parsed)) onChange(parsed);
  };
  return (
    <span class="row number-field">
      <TextField {...control} value={rejected ?? String(value ?? '')} onChange={accept} />
      {rejected !== undefined && (
        <span role="alert" class="error-text">
          “{rejected}” is not {wants}.
        </span>
      )}
    </span>
  );
}

export function NumberField({ most, ...control }: Control<number> & { most: number }): VNode {
  const parse = (text: string): number => {
    // A comma is a decimal mark, but 1,000 could be either.
    const number = /^\s*([1-9]\d{0,2},\d{3})?\s*$/.test(text) ? NaN : Number(text.replace(',', '.'));
    return number >= 0 && number <= most ? number : NaN;
  };
  return <ParsedField {...control} wants={`a number from 0 ${most > 1 ? 'up' : 'to 1'}`} parse={parse} />;
}
