import type { VNode } from 'preact';
import type { Model, ReadOptions } from '../../src/core/model/model';
import type { TableReport } from '../../src/core/report/report';
import { Checkbox, Dropdown, TextField } from '../controls';
import { parseCount } from '../controls/count';
import { Field, NamePicker, ParsedField } from '../controls/fields';
import { edit } from '../host';

const delimiters: Record<string, string> = {
  ',': 'Comma',
  ';': 'Semicolon',
  '\t': 'Tab',
  '|': 'Pipe',
  ' ': 'Space',
  spaces: 'Spaces',
};
const underHeader = { true: 'Skip units or questions', false: 'All are data' };
const extraCell = { true: 'Is the row name', false: 'Is the last' };

export function describeReading({ delimiter, hasHeader, headerLine, stored }: TableReport): string {
  if (stored) return stored.sheet === undefined ? 'Parquet' : `sheet ${stored.sheet}`;
  return `${delimiters[delimiter]?.toLowerCase() ?? delimiter}-separated, ${hasHeader ? `header on line ${headerLine}` : 'no header'}`;
}

/** Overrides for how the file is read. */
export function Reading({ model: { read = {} }, stored }: { model: Model; stored: TableReport['stored'] }): VNode {
  const set = (key: keyof ReadOptions, value: unknown): void => edit({ read: { [key]: value ?? null } });
  // The titles are by value. As keys, true and false are text.
  const picker = (field: string, key: keyof ReadOptions, titles: Record<string, string>, label = field): VNode => {
    const valueOf = (name: string): unknown => ('true' in titles ? name === 'true' : name);
    const own = Object.keys(titles).map((name) => ({ value: valueOf(name), label: titles[name] }));
    const choices = [{ value: undefined, label: 'Automatic' }, ...own];
    return (
      <Field label={field}>
        <Dropdown label={label} value={read[key]} choices={choices} onChange={(value) => set(key, value)} />
      </Field>
    );
  };
  const extra = [...(read.na ?? []), ...(read.alsoNa ?? [])];
  const setMissing = (texts: string[], keepsUsual: boolean): void =>
    edit({ read: keepsUsual ? { na: null, alsoNa: texts.length ? texts : null } : { na: texts, alsoNa: null } });
  const setSheet = (sheet: string | undefined): void =>
    edit({ read: { sheet }, formula: null, columns: null, excluded: null, where: null });
  return (
    <>
      {stored?.sheets && (
        <Field label="Sheet">
          <NamePicker label="Sheet" value={stored.sheet} names={stored.sheets} onChange={setSheet} />
        </Field>
      )}
      {!stored && picker('Delimiter', 'delimiter', delimiters)}
      {stored?.format !== 'parquet' && (
        <>
          {picker('Decimal mark', 'decimal', { '.': 'Point: 1,234.5', ',': 'Comma: 1.234,5' })}
          {picker('Date order', 'dateOrder', { dmy: 'Day first', mdy: 'Month first', ymd: 'Year first' })}
          {picker('First row', 'header', { true: 'Names', false: 'Data' })}
          <Field label="Starts on line">
            <ParsedField
              label="Starts on line"
              placeholder="Automatic"
              value={read.skip === undefined ? undefined : read.skip + 1}
              wants="the number of a line"
              parse={parseCount}
              onChange={(line) => set('skip', line && line - 1)}
            />
          </Field>
          {picker('Under the header', 'units', underHeader, 'Rows under the header')}
          {picker('An extra cell', 'rowNames', extraCell, 'An extra cell on every row')}
          <Field label="Odd rows">
            <Checkbox
              label="Pad short rows"
              value={read.pad !== false}
              onChange={(pads) => set('pad', pads ? undefined : false)}
            />
            <Checkbox
              label="Leave totals out"
              value={read.totals !== 'keep'}
              onChange={(drops) => set('totals', drops ? undefined : 'keep')}
            />
          </Field>
        </>
      )}
      <Field label="Rows to read">
        <ParsedField
          label="Rows to read"
          placeholder="All"
          value={read.rows}
          wants="a count, such as 5000 or 10k"
          parse={parseCount}
          onChange={(rows) => set('rows', rows)}
        />
      </Field>
      <Field label="Means missing">
        <TextField
          label="Texts that mean missing"
          placeholder="such as -999; unknown"
          value={extra.join('; ')}
          onChange={(text) => setMissing(splitTexts(text), !read.na)}
        />
        <Checkbox
          label="And the usual NA, N/A, NULL, …"
          value={!read.na}
          onChange={(isOn) => setMissing(extra, isOn)}
        />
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
  return list.split(/;|(?<!\d),|,(?!\d)/).flatMap((text) => text.trim() || []);
}
