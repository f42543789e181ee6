import type { Context } from '../code/expression';
import { spellNumber, spellPresence } from '../code/variable';
import { pythonList, pythonString, type Paragraph } from '../literal';

export function pythonColumn(name: string): string {
  return `data[${pythonString(name)}]`;
}

/** Leaves `data`, the rows used. */
export function pythonRows(context: Context): Paragraph {
  const { data, design, fit } = context.plan;
  const columns = new Map(data.sources.map(({ name }) => [pythonColumn(name), name]));
  const present = data.required.map((required) => spellPresence(required, context));
  const isColumn = ({ text, mustBeFinite }: (typeof present)[number]): boolean => !mustBeFinite && columns.has(text);
  const complete = present.filter(isColumn).map(({ text }) => columns.get(text) as string);
  const { frequency } = design.roles;
  return [
    complete.length > 0 && `data = data.dropna(subset=${pythonList(complete)})`,
    ...present
      .filter((code) => !isColumn(code))
      .map(({ text, mustBeFinite }) => `data = data[${mustBeFinite ? 'np.isfinite' : 'pd.notna'}(${text})]`),
    ...data.positive.map((weight) => `data = data[${spellNumber(weight, context).text} > 0]`),
    `assert len(data) == ${data.rowCount}, f"Fullrank used ${data.rowCount} rows, not {len(data)}"`,
    fit.repeatsRows && '# Each row stands for as many rows as its frequency says.',
    fit.repeatsRows &&
      frequency &&
      `data = data.loc[data.index.repeat(${spellNumber(frequency, context).text}.astype(int))].reset_index(drop=True)`,
  ];
}
