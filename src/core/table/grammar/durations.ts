/** Its groups: the sign, days, hours, minutes and seconds. Among longer ones, 5:37 is minutes and seconds. */
export const plainDuration = /^(-?)(?:(\d+) days?,? \+?)?(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)$/;

/** The seconds of `1:02:03` or `0 days 05:37:00`, or NaN. */
export function parseDuration(text: string): number {
  const match = plainDuration.exec(text);
  if (!match) return NaN;
  const [days, hours, minutes, seconds] = match.slice(2).map((part = '0') => Number(part));
  const sign = match[1] ? -1 : 1;
  // Python counts on from negative days: `-1 day, 23:50:00` is ten minutes short.
  return sign * 86_400 * days + (days > 0 ? 1 : sign) * (60 * (60 * hours + minutes) + seconds);
}

/** With its hours, without which it may as well be a time of day. */
export function isDuration(text: string): boolean {
  return plainDuration.exec(text)?.[3] !== undefined;
}

export function formatDuration(seconds: number): string {
  const micros = Math.round(1e6 * Math.abs(seconds));
  const rest = new Date(Math.floor(micros / 1e6) * 1000).toISOString().slice(13, 19);
  return `${seconds < 0 ? '-' : ''}${Math.floor(micros / 3.6e9)}${rest}${((micros % 1e6) / 1e6).toFixed(6).replace(/^0|\.?0+$/g, '')}`;
}
