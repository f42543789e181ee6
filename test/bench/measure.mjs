// Times whole processes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';

/** Loading extra certificates slows the start of every Node process, which would flatter the ratio to `node -e 0`. */
const environment = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

/** Wall time, output, and peak resident memory where /proc tells it. */
export async function measure([program, ...args]) {
  const started = performance.now();
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], env: environment });
  const output = [];
  const errors = [];
  child.stdout.on('data', (chunk) => output.push(chunk));
  child.stderr.on('data', (chunk) => errors.push(chunk));
  let megabytes = NaN;
  const poll = setInterval(() => (megabytes = peakMemory(child.pid) || megabytes), 20);
  const [status] = await once(child, 'close').finally(() => clearInterval(poll));
  // 1 is a check that found a dependency.
  if (status !== 0 && !(status === 1 && args.includes('check')))
    throw new Error(`${program} ended with ${status}: ${Buffer.concat(errors)}`);
  return { seconds: (performance.now() - started) / 1000, megabytes, output: Buffer.concat(output).toString() };
}

function peakMemory(pid) {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
  } catch {
    return NaN;
  }
}

/**
 * Runs one or two commands in turn, several times over. Gives the round with the median ratio of their times: a busy
 * spell of the machine slows both runs of a round alike, but not each command's own median.
 */
export async function medianRound([command, other], count) {
  const rounds = [];
  for (let round = 0; round < count; round++) rounds.push([await measure(command), other && (await measure(other))]);
  const ratio = ([run, otherRun]) => run.seconds / (otherRun?.seconds ?? 1);
  rounds.sort((a, b) => ratio(a) - ratio(b));
  return [...rounds[Math.floor(count / 2)], [ratio(rounds[0]), ratio(rounds.at(-1))]];
}
