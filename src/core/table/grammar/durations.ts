/** Its groups: the sign, days, hours, minutes and seconds. Among longer ones, 5:37 is minutes and seconds. */
export const plainDuration = /^(-?)(?:(\d+) days?,? )?(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)$/;

/** The seconds of `1:02:03` or `0 days 05:37:00`, or NaN. */
export function parseDuration(text: string): number {
  const match = plainDuration.exec(text);
  if (!match) return NaN;
  const [days, hours, minutes, seconds] = match.slice(2).map((part = '0') => Number(part));
  return (match[1] ? -1 : 1) * (60 * (60 * (24 * days + hours) + minutes) + seconds);
}

/** With its hours, without which it may as well be a time of day. */
export function isDuration(text: string): boolean {
  return plainDuration.exec(text)?.[3] !== undefined;
}
