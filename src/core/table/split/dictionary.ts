/** Slots of two whole numbers: a text's hash, and its code. Code 0 marks a free slot. */
const slotLength = 2;
/** Up to this many slots the table is kept nearly empty, since each collision makes the processor guess wrong. */
const mostSparseSlots = 4096;

/**
 * Numbers the distinct texts of a column from 1, in the order in which they are first seen.
 *
 * It is a hash table with linear probing. A `Map` must hash and compare each new string outside the compiled code,
 * which takes as long as parsing it did, and it grows on the heap in steps that can exhaust it.
 */
export class Dictionary {
  /** The text of each code. Entry 0 is unused. */
  readonly texts = [''];
  /** About how many bytes of the heap the texts take. */
  bytes = 0;
  private slots = new Int32Array(slotLength * 4);

  /** With `onlyKnown`, a new text is not added, and gives 0. */
  codeOf(text: string, onlyKnown = false): number {
    const { slots, texts } = this;
    const hash = hashText(text, 0x01000193);
    for (let at = this.home(hash); slots[at + 1] !== 0; at = (at + slotLength) % slots.length)
      if (slots[at] === hash && texts[slots[at + 1]] === text) return slots[at + 1];
    // A cell is a slice that would keep its whole piece of the file alive, so it is copied.
    return onlyKnown ? 0 : this.add(` ${text}`.slice(1), hash);
  }

  private home(hash: number): number {
    return slotLength * (Math.imul(hash, 0x9e3779b1) >>> (Math.clz32(this.slots.length / slotLength) + 1));
  }

  private add(text: string, hash: number): number {
    const code = this.texts.push(text) - 1;
    this.bytes += text.length + 32;
    this.place(hash, code);
    const count = this.slots.length / slotLength;
    if ((count < mostSparseSlots ? 16 : 2) * code <= count) return code;
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += slotLength) if (old[at + 1] !== 0) this.place(old[at], old[at + 1]);
    return code;
  }

  private place(hash: number, code: number): void {
    const { slots } = this;
    let at = this.home(hash);
    while (slots[at + 1] !== 0) at = (at + slotLength) % slots.length;
    slots[at] = hash;
    slots[at + 1] = code;
  }
}

function hashText(text: string, multiplier: number): number {
  let hash = text.length;
  for (let at = 0; at < text.length; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), multiplier);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** 53 bits, by which texts that are not kept can still be counted. */
export function fingerprint(text: string): number {
  return (hashText(text, 0x5bd1e995) >>> 11) * 2 ** 32 + (hashText(text, 0x9e3779b1) >>> 0);
}
