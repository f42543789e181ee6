import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Span } from '../../src/core/base/refusal';
import type { Model } from '../../src/core/model/model';
import { edit } from '../host';
import { undoFromMenu } from '../undo-keys';
import { complete, type Completions, type Vocabulary } from './completion';

const fields = {
  formula: { label: 'Formula', placeholder: 'target ~ column + column' },
  testWhere: { label: 'Rows to hold out', placeholder: 'such as year == 2024' },
  where: { label: 'Condition on rows', placeholder: "size < 300 & city != 'Lyon'" },
};

interface Props {
  field: keyof typeof fields;
  model: Model;
  vocabulary: Vocabulary;
  fault?: Span;
}

/** The formula, or the condition on rows, as text. A copy behind the input, in the same type, carries the underline and sets the height. */
export function FormulaBox({ field, model, vocabulary, fault }: Props): VNode {
  const formula = model[field] ?? '';
  const input = useRef<HTMLTextAreaElement>(null);
  const typed = useRef(formula);
  const [menu, setMenu] = useState<Completions & { active: number }>();
  useLayoutEffect(() => void (formula === typed.current || setMenu(undefined)), [formula]);

  const suggest = ({ value, selectionStart }: HTMLTextAreaElement, isAskedFor = false): void => {
    const completions = complete(value, selectionStart, vocabulary, isAskedFor);
    setMenu(completions.choices.length ? { ...completions, active: 0 } : undefined);
  };
  const change = (value: string): void => {
    typed.current = value;
    edit({ [field]: field !== 'formula' && value === '' ? null : value }, field);
  };
  const accept = (choice: string): void => {
    if (!menu || !input.current) return;
    input.current.setRangeText(choice, menu.start, menu.end, 'end');
    change(input.current.value);
    setMenu(undefined);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key } = event;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (key === ' ' && event.ctrlKey && input.current) suggest(input.current, true);
    else if (menu && step)
      setMenu({ ...menu, active: (menu.active + step + menu.choices.length) % menu.choices.length });
    else if (menu && (key === 'Enter' || key === 'Tab')) accept(menu.choices[menu.active].text);
    else if (menu && key === 'Escape') setMenu(undefined);
    else if (key !== 'Enter') return void (/^(Arrow|Home|End)/.test(key) && setMenu(undefined));
    event.preventDefault();
  };

  const span = menu ? undefined : fault;
  return (
    <div class="formula">
      <div class="formula-copy" aria-hidden="true">
        {formula.slice(0, span?.start)}
        {span && <mark>{formula.slice(span.start, span.end)}</mark>}
        {span && formula.slice(span.end)}{' '}
      </div>
      <textarea
        ref={input}
        value={formula}
        rows={1}
        spellcheck={false}
        placeholder={fields[field].placeholder}
        aria-label={fields[field].label}
        aria-invalid={!!span}
        aria-autocomplete="list"
        aria-controls="completions"
        aria-activedescendant={menu && `completion-${menu.active}`}
        onInput={(event) => {
          const { currentTarget } = event;
          if (undoFromMenu(event)) return void (currentTarget.value = formula);
          change(currentTarget.value);
          suggest(currentTarget);
        }}
        onKeyDown={onKeyDown}
        onBlur={() => setMenu(undefined)}
      />
      {menu && (
        <ul id="completions" role="listbox" aria-label="Completions" onMouseDown={(event) => event.preventDefault()}>
          {menu.choices.map((choice, index) => (
            <li
              key={choice.text}
              id={`completion-${index}`}
              role="option"
              class="clip"
              aria-selected={index === menu.active}
              onClick={() => accept(choice.text)}
              ref={(item) => void (index === menu.active && item?.scrollIntoView({ block: 'nearest' }))}
              title={choice.detail}
              aria-label={choice.text}
            >
              {choice.text} <span class="completion-detail">{choice.detail}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
