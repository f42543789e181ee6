const mostSteps = 200;
const gestureMilliseconds = 1500;

export interface StepOptions {
  /** Changes of one gesture that follow each other closely are one step. */
  gesture?: string;
  /** The title of a fix that was applied from the text editor, which then offers to undo it. */
  fix?: string;
}

export type Direction = 'undo' | 'redo';

/** A value with undo and redo. */
export class History<Value> {
  private readonly steps: Record<Direction, { value: Value; fix?: string }[]> = { undo: [], redo: [] };
  private gesture?: { name: string; at: number };

  constructor(public current: Value) {}

  can(direction: Direction): boolean {
    return this.steps[direction].length > 0;
  }

  /** The fix that a step in this direction would undo or redo, if it is one. */
  fixAt(direction: Direction): string | undefined {
    return this.steps[direction].at(-1)?.fix;
  }

  /** The steps stay, but the text editor no longer offers them. */
  forgetFixes(): void {
    for (const step of Object.values(this.steps).flat()) step.fix = undefined;
  }

  push(value: Value, { gesture, fix }: StepOptions = {}): void {
    const continues =
      !!this.gesture && this.gesture.name === gesture && Date.now() - this.gesture.at < gestureMilliseconds;
    if (!continues) this.steps.undo = [...this.steps.undo.slice(-mostSteps), { value: this.current, fix }];
    this.gesture = gesture === undefined ? undefined : { name: gesture, at: Date.now() };
    this.current = value;
    this.steps.redo = [];
  }

  step(direction: Direction): void {
    const step = this.steps[direction].pop();
    if (!step) return;
    this.steps[direction === 'undo' ? 'redo' : 'undo'].push({ ...step, value: this.current });
    this.current = step.value;
    this.gesture = undefined;
  }
}
