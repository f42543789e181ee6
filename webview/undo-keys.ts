import { host } from './host';

/**
 * The keys for undo and redo are the model's everywhere in the panel, but in a field whose text the model has not
 * taken yet. They stop here: the editor would hear them too, and undo a text field behind the model's back.
 */
export function undoFromKeyboard(event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== 'z' && key !== 'y')) return;
  event.stopPropagation();
  if ((event.target as HTMLElement).dataset.draft) return;
  event.preventDefault();
  void host.step(key === 'y' || event.shiftKey ? 'redo' : 'undo');
}

/** Whether an input event is the editor's Undo or Redo menu item at work in a text field. If so, the model takes the step. */
export function undoFromMenu({ inputType }: InputEvent): boolean {
  const isStep = inputType === 'historyUndo' || inputType === 'historyRedo';
  if (isStep) void host.step(inputType === 'historyUndo' ? 'undo' : 'redo');
  return isStep;
}
