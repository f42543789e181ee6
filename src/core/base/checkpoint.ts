/** Called by long loops with what they are doing and, where known, how far they are (0 to 1). Throws to cancel. */
export type Checkpoint = (stage: string, fraction?: number) => void;

export const neverCancel: Checkpoint = () => undefined;
