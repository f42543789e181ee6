import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { TextField } from './index';

/** A field that keeps a text which it cannot read, and says what it `wants`. */
export function ParsedField<Value>({
  label,
  placeholder,
  text,
  wants,
  parse,
  whyNot,
  onChange,
}: {
  label: string;
  placeholder?: string;
  text: string;
  wants: string;
  /** NaN rejects the text. */
  parse: (text: string) => Value;
  whyNot?: string;
  onChange: (value: Value) => void;
}): VNode {
  const [rejected, setRejected] = useState<string>();
  useEffect(() => setRejected(undefined), [text]);
  const accept = (typed: string): void => {
    const value = parse(typed);
    setRejected(Number.isNaN(value) ? typed : undefined);
    if (!Number.isNaN(value)) onChange(value);
  };
  return (
    <span class="row number-field">
      <TextField label={label} placeholder={placeholder} value={rejected ?? text} whyNot={whyNot} onChange={accept} />
      {rejected !== undefined && (
        <span role="alert" class="error-text">
          “{rejected}” is not {wants}.
        </span>
      )}
    </span>
  );
}

export function NumberField({
  value,
  most,
  ...rest
}: {
  label: string;
  value: number;
  most: number;
  whyNot?: string;
  onChange: (value: number) => void;
}): VNode {
  const parse = (text: string): number => {
    // A comma is a decimal mark, but 1,000 could be either.
    const number = /^\s*([1-9]\d{0,2},\d{3})?\s*$/.test(text) ? NaN : Number(text.replace(',', '.'));
    return number >= 0 && number <= most ? number : NaN;
  };
  return (
    <ParsedField {...rest} text={String(value)} wants={`a number from 0 ${most > 1 ? 'up' : 'to 1'}`} parse={parse} />
  );
}
