/** Slots of three whole numbers: the two halves of a packed text, and its code. Code 0 marks a free slot. */
const slotLength = 3;

/**
 * Numbers the distinct texts of a column from 1, in the order in which they are first seen.
 *
 * A `Map` must hash and compare each new string outside the compiled code, which takes as long as parsing it did.
 * Most levels are short, so up to eight Latin-1 characters are packed into two whole numbers and looked up as those.
 */
export class Dictionary {
  /** The text of each code. Entry 0 is unused. */
  readonly texts = [''];
  private readonly longCodes = new Map<string, number>();
  private slots = new Int32Array(4 * slotLength);
  /** There are 2 ** (32 − shift) slots. */
  private shift = 30;
  private used = 0;

  codeOf(text: string): number {
    if (text.length > 8) return this.codeOfLong(text);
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
    if (bits >>> 8 !== 0) return this.codeOfLong(text);
    return this.slots[this.find(high, low) + 2] || this.addShort(text, high, low);
  }

  private codeOfLong(text: string): number {
    let code = this.longCodes.get(text);
    if (code === undefined) this.longCodes.set(text, (code = this.texts.push(text) - 1));
    return code;
  }

  /** Where this packed text is, or where it belongs. */
  private find(high: number, low: number): number {
    const { slots } = this;
    const mixed = Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1);
    let at = slotLength * (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> this.shift);
    while (slots[at + 2] !== 0 && (slots[at] !== high || slots[at + 1] !== low)) at = (at + slotLength) % slots.length;
    return at;
  }

  private addShort(text: string, high: number, low: number): number {
    const code = this.texts.push(text) - 1;
    this.place(high, low, code);
    if (2 * slotLength * ++this.used <= this.slots.length) return code;
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    this.shift--;
    for (let at = 0; at < old.length; at += slotLength)
      if (old[at + 2] !== 0) this.place(old[at], old[at + 1], old[at + 2]);
    return code;
  }

  private place(high: number, low: number, code: number): void {
    const at = this.find(high, low);
    this.slots[at] = high;
    this.slots[at + 1] = low;
    this.slots[at + 2] = code;
  }
}
