import type { VNode } from 'preact';
import type { Model, ReadOptions } from '../../src/core/model/model';
import type { TableReport } from '../../src/core/report/report';
import { Checkbox, Dropdown, TextField } from '../controls';
import { parseCount } from '../controls/count';
import { Field } from '../controls/layout';
import { ParsedField } from '../controls/number-field';
import { edit } from '../host';

const delimiters = new Map([
  [',', 'Comma'],
  [';', 'Semicolon'],
  ['\t', 'Tab'],
  ['|', 'Pipe'],
  [' ', 'Space'],
  ['spaces', 'Spaces'],
]);

export function describeReading({ delimiter, hasHeader, headerLine, stored }: TableReport): string {
  if (stored) return stored.sheet === undefined ? 'Parquet' : `sheet ${stored.sheet}`;
  return `${delimiters.get(delimiter)?.toLowerCase() ?? delimiter}-separated, ${hasHeader ? `header on line ${headerLine}` : 'no header'}`;
}

/** Overrides for how the file is read. */
export function Reading({ model: { read = {} }, stored }: { model: Model; stored: TableReport['stored'] }): VNode {
  const set = <Key extends keyof ReadOptions>(key: Key, value: ReadOptions[Key]): void =>
    edit({ read: { [key]: value ?? null } });
  const picker = <Key extends keyof ReadOptions>(
    label: string,
    key: Key,
    choices: [ReadOptions[Key], string][],
  ): VNode => (
    <Dropdown
      label={label}
      value={read[key]}
      choices={[{ value: undefined, label: 'Automatic' }, ...choices.map(([value, text]) => ({ value, label: text }))]}
      onChange={(value) => set(key, value)}
    />
  );
  const extra = [...(read.na ?? []), ...(read.alsoNa ?? [])];
  const setMissing = (texts: string[], keepsUsual: boolean): void =>
    edit({ read: keepsUsual ? { na: null, alsoNa: texts.length ? texts : null } : { na: texts, alsoNa: null } });
  return (
    <>
      {stored?.sheets && (
        <Field label="Sheet">
          <Dropdown
            label="Sheet"
            value={stored.sheet}
            choices={stored.sheets.map((value) => ({ value, label: value }))}
            onChange={(sheet) => edit({ read: { sheet }, formula: null, columns: null, excluded: null, where: null })}
          />
        </Field>
      )}
      {!stored && <Field label="Delimiter">{picker('Delimiter', 'delimiter', [...delimiters])}</Field>}
      {stored?.format !== 'parquet' && (
        <>
          <Field label="Decimal mark">
            {picker('Decimal mark', 'decimal', [
              ['.', 'Point: 1,234.5'],
              [',', 'Comma: 1.234,5'],
            ])}
          </Field>
          <Field label="Date order">
            {picker('Date order', 'dateOrder', [
              ['dmy', 'Day first'],
              ['mdy', 'Month first'],
              ['ymd', 'Year first'],
            ])}
          </Field>
          <Field label="First row">
            {picker('First row', 'header', [
              [true, 'Names'],
              [false, 'Data'],
            ])}
          </Field>
          <Field label="Starts on line">
            <ParsedField
              label="Starts on line"
              placeholder="Automatic"
              text={read.skip === undefined ? '' : String(read.skip + 1)}
              wants="the number of a line"
              parse={parseCount}
              onChange={(line) => set('skip', line && line - 1)}
            />
          </Field>
        </>
      )}
      <Field label="Rows to read">
        <ParsedField
          label="Rows to read"
          placeholder="All"
          text={String(read.rows ?? '')}
          wants="a count, such as 5000 or 10k"
          parse={parseCount}
          onChange={(rows) => set('rows', rows)}
        />
      </Field>
      {stored?.format !== 'parquet' && (
        <>
          <Field label="Under the header">
            {picker('Rows under the header', 'units', [
              [true, 'Skip units or questions'],
              [false, 'All are data'],
            ])}
          </Field>
          <Field label="An extra cell">
            {picker('An extra cell on every row', 'rowNames', [
              [true, 'Is the row name'],
              [false, 'Is the last'],
            ])}
          </Field>
          <Field label="Odd rows">
            <Checkbox checked={read.pad !== false} onChange={(pads) => set('pad', pads ? undefined : false)}>
              Pad short rows
            </Checkbox>
            <Checkbox checked={read.totals !== 'keep'} onChange={(drops) => set('totals', drops ? undefined : 'keep')}>
              Leave totals out
            </Checkbox>
          </Field>
        </>
      )}
      <Field label="Means missing">
        <TextField
          label="Texts that mean missing"
          placeholder="such as -999; unknown"
          value={extra.join('; ')}
          onChange={(text) => setMissing(splitTexts(text), !read.na)}
        />
        <Checkbox checked={!read.na} onChange={(keepsUsual) => setMissing(extra, keepsUsual)}>
          And the usual NA, N/A, NULL, …
        </Checkbox>
      </Field>
      {!stored && (
        <Field label="Encoding" note="Follows Reopen with Encoding.">
          <TextField
            label="Encoding"
            placeholder="utf-8"
            value={read.encoding ?? ''}
            onChange={(text) => set('encoding', text.trim() || undefined)}
          />
        </Field>
      )}
    </>
  );
}

/** A comma between two digits belongs to a number, such as -999,0. */
function splitTexts(list: string): string[] {
  return list
    .split(/;|(?<!\d),|,(?!\d)/)
    .map((text) => text.trim())
    .filter(Boolean);
}
