import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { TextField } from './index';

export function NumberField({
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
  useEffect(() => setRejected(undefined), [value]);
  const accept = (text: string): void => {
    // A comma is a decimal mark, but 1,000 could be either.
    const number = /^\s*([1-9]\d{0,2},\d{3})?\s*$/.test(text) ? NaN : Number(text.replace(',', '.'));
    const isValid = number >= 0 && number <= most;
    setRejected(isValid ? undefined : text);
    if (isValid) onChange(number);
  };
  return (
    <span class="row number-field">
      <TextField label={label} value={rejected ?? String(value)} whyNot={whyNot} onChange={accept} />
      {rejected !== undefined && (
        <span role="alert" class="error-text">
          “{rejected}” is not a number from 0 {most > 1 ? 'up' : 'to 1'}.
        </span>
      )}
    </span>
  );
}
