const mostSteps = 200;
const gestureMilliseconds = 1500;

/** A value with undo and redo. */
export class History<Value> {
  private past: Value[] = [];
  private future: Value[] = [];
  private gesture?: { name: string; at: number };

  constructor(public current: Value) {}

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** Changes of one gesture that follow each other closely are one step. */
  push(value: Value, gesture?: string): void {
    const continues =
      !!this.gesture && this.gesture.name === gesture && Date.now() - this.gesture.at < gestureMilliseconds;
    if (!continues) this.past = [...this.past.slice(-mostSteps), this.current];
    this.gesture = gesture === undefined ? undefined : { name: gesture, at: Date.now() };
    [this.current, this.future] = [value, []];
  }

  undo(): void {
    this.step(this.past, this.future);
  }

  redo(): void {
    this.step(this.future, this.past);
  }

  private step(from: Value[], to: Value[]): void {
    if (from.length === 0) return;
    to.push(this.current);
    this.current = from.pop() as Value;
    this.gesture = undefined;
  }
}
