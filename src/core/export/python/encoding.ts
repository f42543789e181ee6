import { memoize } from '../../base/memoize';
import type { DesignColumn } from '../../design/columns/columns';
import type { Helper } from '../../design/transforms/spelling';
import { isFactor, partsOf } from '../../design/variable';
import { bracketed, type Context } from '../code/operand';
import { isAscending, spellColumns, spellFactor, spellNumber } from '../code/variable';
import { argumentsOf, callOf, freeName, indent, type Paragraph, pythonList } from '../literal';
import { planFormula, type Use } from '../plan/formula-plan';
import { pythonColumn } from './data';

/** Writes transformers, and the one function that computes the columns which they take and the file lacks. */
export class Encoder {
  private readonly derived = new Map<string, { names: string[]; line: string }>();
  private readonly taken: Set<string>;

  constructor(private readonly context: Context) {
    this.taken = new Set([...context.design.store.table.names, ...context.data.sources.map(({ name }) => name)]);
  }

  /** A `ColumnTransformer` for some of the design's columns. Without `withIntercept`, the intercept is left to the estimator. */
  encode(columns: DesignColumn[], withIntercept: boolean): { text: string; labels: string[] } {
    const { hasIntercept, terms, labels } = planFormula(this.context.design, columns);
    const entries = terms.map((term) => {
      const parts = term.map((use) => this.transformer(use));
      if (parts.length === 1) return parts[0];
      const product = callOf(this.context.definitions.use(interaction), [`[${parts.map(spellEntry).join(', ')}]`], 4);
      return { transformer: product, columns: [...new Set(parts.flatMap((part) => part.columns))] };
    });
    if (hasIntercept && withIntercept)
      entries.unshift({ transformer: passthrough, columns: this.derive('1.0', ['Intercept']) });
    const merged = entries.reduce<Entry[]>((all, entry) => {
      const last = all.at(-1);
      const repeats = entry.columns.some((name) => last?.columns.includes(name));
      if (last?.transformer !== passthrough || entry.transformer !== passthrough || repeats) return [...all, entry];
      return [...all.slice(0, -1), { ...last, columns: [...last.columns, ...entry.columns] }];
    }, []);
    return { text: callOf('make_column_transformer', [...merged.map(spellEntry), 'sparse_threshold=0'], 4), labels };
  }

  /** Defines `derive`, if any column is derived. */
  derivation(): Paragraph {
    const lines = [...this.derived.values()].map(({ line }) => line);
    return lines.length > 0 && ['def derive(data):', indent(['data = data.copy()', lines, 'return data'], 4)];
  }

  private transformer(use: Use): Entry {
    const { variable, kept, against } = use;
    if (!isFactor(variable)) {
      const parts = partsOf(variable).map(({ atom }) => atom.label);
      const names = this.derive(spellNumber(variable, this.context).text, parts, !!variable.parts);
      return { transformer: passthrough, columns: kept ? kept.map((part) => names[part]) : names };
    }
    const code = spellFactor(variable, this.context);
    const { levels } = code;
    const dropped = levels.filter((_, level) => !kept?.includes(level));
    const isMixed = levels.some((level) => typeof level !== typeof levels[0]);
    // OneHotEncoder drops one level at most, and takes texts or numbers but not both.
    if (against !== undefined || dropped.length > 1 || isMixed) {
      const labels = (kept ?? []).map(
        (level) => `${variable.atom.label}[${against === undefined ? '' : 'S.'}${variable.levels[level]}]`,
      );
      return { transformer: passthrough, columns: this.derive(spellColumns(use, this.context).text, labels, true) };
    }
    // Numbers would have to be listed in ascending order.
    const values = code.kind === 'text' || isAscending(levels) ? code.text : `${bracketed(code)}.astype(object)`;
    const given = [`categories=[${pythonList(levels)}]`, dropped.length > 0 && `drop=${pythonList(dropped)}`];
    return { transformer: `OneHotEncoder(${argumentsOf(given)})`, columns: this.derive(values, [variable.atom.label]) };
  }

  /** The names of the columns that hold some code's values. */
  private derive(code: string, labels: string[], isMatrix = false): string[] {
    const source = this.context.data.sources.find(({ name }) => pythonColumn(name) === code);
    if (source) return [source.name];
    return memoize(this.derived, code, () => {
      const names = labels.map((label) => {
        const name = freeName(label, (each) => this.taken.has(each));
        this.taken.add(name);
        return name;
      });
      const line = isMatrix
        ? `data = pd.concat([data, pd.DataFrame(${code}, data.index, ${pythonList(names)})], axis=1)`
        : `${pythonColumn(names[0])} = ${code}`;
      return { names, line };
    }).names;
  }
}

interface Entry {
  transformer: string;
  columns: string[];
}

const passthrough = '"passthrough"';

function spellEntry({ transformer, columns }: Entry): string {
  return `(${transformer}, ${pythonList(columns)})`;
}

const interaction: Helper = {
  name: 'Interaction',
  python: (name) => `class ${name}(TransformerMixin, BaseEstimator):
    """Every product of one column from each part."""

    def __init__(self, parts):
        self.parts = parts

    def fit(self, data, y=None):
        self.parts_ = [make_column_transformer(part, sparse_threshold=0).fit(data) for part in self.parts]
        return self

    def transform(self, data):
        products = np.ones((len(data), 1))
        for part in self.parts_:
            products = (part.transform(data)[:, :, None] * products[:, None, :]).reshape(len(data), -1)
        return products`,
};
