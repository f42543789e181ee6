// patsy evaluates a formula as Python. So a level is only ever a string in it, and a name is either a plain identifier
// or a string in Q().
import type { DesignColumn } from '../../design/columns/columns';
import type { Code } from '../../design/transforms/spelling';
import type { Factor } from '../../design/variable';
import { range } from '../../linalg/vector';
import { asTerm, type Context } from '../code/operand';
import { distinctly, isAscending, spellColumns, spellFactor, spellOffset, spellTarget } from '../code/variable';
import { argumentsOf, fillLines, literalIn, pythonList, pythonString, pythonStrings } from '../literal';
import { patsyColumns } from '../plan/column-rules';
import { contrastOf, type FormulaPlan, isCoded, planFormula } from '../plan/formula-plan';
import { pythonClasses } from './script';

/** What a formula may call, beside the script's own functions. */
const globals = new Set(['np', 'pd', 'float', 'object', 'C', 'I', 'Q', 'Sum', 'Treatment']);
const keywords =
  /^(False|None|True|and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield|Intercept)$/;

/** A formula as a Python string, and Fullrank's names for the columns that patsy makes of it. */
export function patsyFormula(
  columns: DesignColumn[],
  outer: Context,
  hasTarget = true,
): FormulaPlan & { text: string } {
  const context = { ...outer, column: patsyName };
  const { design } = context;
  const plan = planFormula(design, columns, patsyColumns);
  const { layers } = context.fit;
  const classes = [layers?.reference ?? [], layers?.classes ?? []].flat();
  // statsmodels takes the lowest code for the reference.
  const code: Code = layers
    ? { text: pythonClasses(classes, range(classes.length), context), kind: 'number' }
    : spellTarget(context);
  const subtracts = design.roles.offsets.length > 0 && !context.fit.hasOffset;
  const target = subtracts ? `I(${code.text} - (${spellOffset(context)}))` : asTerm(code);
  const spell = distinctly(
    (use) => (isCoded(use) ? spellLevels(use.variable, context) : asTerm(spellColumns(use, context))),
    (text) => `I(${text})`,
    [],
  );
  const items = [...(plan.hasIntercept ? [] : ['0']), ...plan.terms.map((term) => term.map(spell).join(':'))];
  const [first = '1', ...others] = items;
  const tidied = [hasTarget ? `${target} ~ ${first}` : first, ...others].map((item) => tidy(item, context));
  const lines = fillLines(tidied, '+');
  return { ...plan, text: lines.map((line, at) => pythonString(at < lines.length - 1 ? `${line} ` : line)).join('\n') };
}

function patsyName(name: string): string {
  return /^[A-Za-z]\w*$/.test(name) && !keywords.test(name) && !globals.has(name) ? name : `Q(${pythonString(name)})`;
}

function spellLevels(factor: Factor, context: Context): string {
  const { text, kind, levels } = spellFactor(factor, context);
  const { coding, dropped } = contrastOf(context.design, factor);
  const level = literalIn('python', levels[dropped]);
  const contrast = {
    treatment: dropped > 0 && `Treatment(${level})`,
    sum: dropped < levels.length - 1 ? `Sum(${level})` : 'Sum',
    'one-hot': `np.eye(${levels.length})`,
  }[coding];
  const isAlphabetical = levels.every(
    (each, at) => typeof each === 'string' && !/[\ud800-\udfff]/.test(each) && (at === 0 || levels[at - 1] < each),
  );
  const order = !isAlphabetical && !isAscending(levels) && `levels=${pythonList(levels)}`;
  if (kind === 'text' && !contrast && !order) return text;
  const call = (values: string): string => `C(${argumentsOf(values, contrast, order)})`;
  return context.definitions.shorten(factor.atom.sources[0], 'levels', call, text);
}

/** Puts code on one line and its strings in single quotes, and steers it round columns that hide what it calls. */
function tidy(code: string, { definitions, design }: Context): string {
  const { names } = design.store.table;
  return code.replace(new RegExp(`${pythonStrings.source}|[\\w.]+|\\s*\\n\\s*`, 'g'), (token) => {
    if (token.startsWith('"')) return token.includes("'") ? token : `'${token.slice(1, -1)}'`;
    const [head] = token.split('.');
    return globals.has(head) && names.includes(head)
      ? definitions.alias(head) + token.slice(head.length)
      : token.replace(/\s+/, ' ');
  });
}
