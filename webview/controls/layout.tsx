import type { ComponentChildren, VNode } from 'preact';

/** A foldable part of the panel. Its content exists only while it is open. */
export function Section({
  title,
  hint,
  isOpen,
  onToggle,
  children,
}: {
  title: string;
  hint: string;
  isOpen: boolean;
  onToggle: () => void;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="section" aria-label={title}>
      <button class="section-title" aria-expanded={isOpen} onClick={onToggle}>
        <span class="twistie" />
        <strong>{title}</strong>
        <span class="muted clip">{hint}</span>
      </button>
      {isOpen && <div class="section-body">{children}</div>}
    </section>
  );
}

/** A labelled control in a grid of them, with a note such as why it is disabled. */
export function Field({ label, note, children }: { label: string; note?: string; children: ComponentChildren }): VNode {
  return (
    <div class="field">
      <span class="field-label">{label}</span>
      <div class="field-controls">
        {children}
        {note && <span class="muted field-note">{note}</span>}
      </div>
    </div>
  );
}

export function Tabs<Name extends string>({
  tabs,
  selected,
  onSelect,
}: {
  tabs: { name: Name; title: string; count?: number }[];
  selected: Name;
  onSelect: (name: Name) => void;
}): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    const at = tabs.findIndex(({ name }) => name === selected);
    const next = { ArrowRight: at + 1, ArrowLeft: at + tabs.length - 1, Home: 0, End: tabs.length - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    onSelect(tabs[next % tabs.length].name);
    ((event.currentTarget as HTMLElement).children[next % tabs.length] as HTMLElement).focus();
  };
  return (
    <div class="tabs" role="tablist" onKeyDown={onKeyDown}>
      {tabs.map(({ name, title, count }) => (
        <button
          key={name}
          role="tab"
          aria-label={title}
          aria-selected={name === selected}
          tabIndex={name === selected ? 0 : -1}
          onClick={() => onSelect(name)}
        >
          {title.split(' ').map((word, index) =>
            index ? (
              <span key={word} class="spare-word">
                {' '}
                {word}
              </span>
            ) : (
              word
            ),
          )}
          {count ? <span class="badge">{count}</span> : null}
        </button>
      ))}
    </div>
  );
}
