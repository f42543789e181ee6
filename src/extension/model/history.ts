const mostSteps = 200;
const gestureMilliseconds = 1500;

export interface StepOptions {
  /** Changes of one gesture that follow each other closely are one step. */
  gesture?: string;
  /** The title of a fix that was applied from the text editor, which then offers to undo it. */
  fix?: string;
}

interface Step<Value> {
  value: Value;
  fix?: string;
}

/** A value with undo and redo. */
export class History<Value> {
  private past: Step<Value>[] = [];
  private future: Step<Value>[] = [];
  private gesture?: { name: string; at: number };

  constructor(public current: Value) {}

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** The fix that a step in this direction would undo or redo, if it is one. */
  fixAt(direction: Direction): string | undefined {
    return (direction === 'undo' ? this.past : this.future).at(-1)?.fix;
  }

  /** The steps stay, but the text editor no longer offers them. */
  forgetFixes(): void {
    for (const step of [...this.past, ...this.future]) step.fix = undefined;
  }

  push(value: Value, { gesture, fix }: StepOptions = {}): void {
    const continues =
      !!this.gesture && this.gesture.name === gesture && Date.now() - this.gesture.at < gestureMilliseconds;
    if (!continues) this.past = [...this.past.slice(-mostSteps), { value: this.current, fix }];
    this.gesture = gesture === undefined ? undefined : { name: gesture, at: Date.now() };
    this.current = value;
    this.future = [];
  }

  step(direction: Direction): void {
    const [from, to] = direction === 'undo' ? [this.past, this.future] : [this.future, this.past];
    const step = from.pop();
    if (!step) return;
    to.push({ ...step, value: this.current });
    this.current = step.value;
    this.gesture = undefined;
  }
}

export type Direction = 'undo' | 'redo';
