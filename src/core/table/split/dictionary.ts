/** Slots of three whole numbers: the two halves of a text's key, and its code. Code 0 marks a free slot. */
const slotLength = 3;
/** Up to this many slots the table is kept nearly empty, since each collision makes the processor guess wrong. */
const mostSparseSlots = 4096;

/**
 * Numbers the distinct texts of a column from 1, in the order in which they are first seen.
 *
 * A `Map` must hash and compare each new string outside the compiled code, which takes as long as parsing it did, and
 * it grows on the heap in steps that can exhaust it. Most levels are short, so up to eight Latin-1 characters are
 * packed into a key of two whole numbers. A longer text's key is a hash, and its code is stored negated.
 */
export class Dictionary {
  /** The text of each code. Entry 0 is unused. */
  readonly texts = [''];
  /** About how many bytes of the heap the texts take. */
  bytes = 0;
  private slots: Int32Array;
  /** There are 2 ** (32 − shift) slots. */
  private shift: number;

  /** It has room for the `expected` texts from the start. */
  constructor(expected = 0) {
    this.shift = Math.clz32(2 * expected + 2);
    this.slots = new Int32Array(slotLength * 2 ** (32 - this.shift));
  }

  /** With `onlyKnown`, a new text is not added, and gives 0. */
  codeOf(text: string, onlyKnown = false): number {
    if (text.length > 8) return this.codeOfLong(text, onlyKnown);
    let high = 0;
    let low = 0;
    let bits = 0;
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      // A NUL would pack as no character at all, so it is made to look too wide.
      bits |= unit | (unit - 1);
      high = (high << 8) | (low >>> 24);
      low = (low << 8) | unit;
    }
    if (bits >>> 8 !== 0) return this.codeOfLong(text, onlyKnown);
    return this.codeOfKey(high, low) || (onlyKnown ? 0 : this.add(text, high, low, 1));
  }

  private codeOfKey(high: number, low: number): number {
    const { slots } = this;
    for (let at = this.home(high, low); slots[at + 2] !== 0; at = (at + slotLength) % slots.length)
      if (slots[at] === high && slots[at + 1] === low && slots[at + 2] > 0) return slots[at + 2];
    return 0;
  }

  private codeOfLong(text: string, onlyKnown: boolean): number {
    const { slots, texts } = this;
    const low = hashText(text, 0x01000193);
    for (let at = this.home(text.length, low); slots[at + 2] !== 0; at = (at + slotLength) % slots.length)
      if (slots[at + 1] === low && slots[at + 2] < 0 && texts[-slots[at + 2]] === text) return -slots[at + 2];
    // A cell is a slice that would keep its whole piece of the file alive, so it is copied.
    return onlyKnown ? 0 : this.add(` ${text}`.slice(1), text.length, low, -1);
  }

  private home(high: number, low: number): number {
    const mixed = Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1);
    return slotLength * (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> this.shift);
  }

  private add(text: string, high: number, low: number, sign: number): number {
    const code = this.texts.push(text) - 1;
    this.bytes += text.length + 32;
    this.place(high, low, sign * code);
    const count = this.slots.length / slotLength;
    if ((count < mostSparseSlots ? 16 : 2) * code <= count) return code;
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    this.shift--;
    for (let at = 0; at < old.length; at += slotLength)
      if (old[at + 2] !== 0) this.place(old[at], old[at + 1], old[at + 2]);
    return code;
  }

  private place(high: number, low: number, code: number): void {
    const { slots } = this;
    let at = this.home(high, low);
    while (slots[at + 2] !== 0) at = (at + slotLength) % slots.length;
    slots[at] = high;
    slots[at + 1] = low;
    slots[at + 2] = code;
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
