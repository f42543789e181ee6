// How the benchmark states and checks what it has measured.

export const figures = ({ seconds, megabytes }) => `${seconds.toFixed(2)} s, ${Math.round(megabytes)} MB`;

export function ratio(name, value, most, range) {
  const spread = range ? `, ${range.map((end) => end.toFixed(2)).join(' to ')} over the rounds` : '';
  console.log(`  ${name} ratio ${value.toFixed(2)}${spread} (goal: at most ${most})${value > most ? ' MISSED' : ''}`);
}

/** Fails if an estimate is off by more than 1% of its standard error, or a standard error by more than 0.1%. */
export function checkAgreement(ours, peerOutput) {
  const coefficients = new Map((JSON.parse(ours.output).coefficients ?? []).map((each) => [each.name, each]));
  const lines = peerOutput
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' '));
  let worst = 0;
  for (const [name, estimate, stdError] of lines) {
    const own = coefficients.get(name);
    worst = Math.max(worst, Math.abs(own.estimate - estimate) / own.stdError);
    if (!(worst < 0.01) || (stdError && Math.abs(stdError / own.stdError - 1) > 1e-3))
      throw new Error(`${name} disagrees with the peer.`);
  }
  if (lines.length > 0)
    console.log(`  ${lines.length} coefficients agree, to ${worst.toExponential(0)} of a standard error`);
}
