import type { VNode } from 'preact';
import type { ColumnReport } from '../../src/core/report/report';
import { Dropdown } from './index';

const mostListed = 500;

/** A choice of one column, or of `none`. `spell` gives a column's label. */
export function ColumnPicker({
  label,
  value,
  columns,
  none = 'None',
  spell = String,
  whyNot,
  onChange,
}: {
  label: string;
  value: string | undefined;
  columns: ColumnReport[];
  none?: string;
  spell?: (name: string) => string;
  whyNot?: string;
  onChange: (name: string | undefined) => void;
}): VNode {
  const names = new Set([undefined, ...columns.slice(0, mostListed).map(({ name }) => name), value]);
  const choices = [...names].map((name) => ({ value: name, label: name === undefined ? none : spell(name) }));
  return <Dropdown label={label} value={value} choices={choices} whyNot={whyNot} onChange={onChange} />;
}
