/**
 * Text from a file, for a lens, a notification, a menu or the status bar. Those turn `$(name)` into an icon and
 * `[text](target)` into a link; a zero-width space before the bracket keeps both as text.
 */
export function inert(text: string): string {
  return text.replace(/(?<=[$\]])\(/g, '\u200b(').replace(/\p{Cc}+/gu, ' ');
}
