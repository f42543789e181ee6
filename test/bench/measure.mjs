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
  const [output, errors] = [[], []];
  child.stdout.on('data', (chunk) => output.push(chunk));
  child.stderr.on('data', (chunk) => errors.push(chunk));
  let megabytes = NaN;
  const poll = setInterval(() => (megabytes = peakMemory(child.pid) || megabytes), 20);
  const [status] = await once(child, 'close').finally(() => clearInterval(poll));
  if (status !== 0) throw new Error(`${program} ended with ${status}: ${Buffer.concat(errors)}`);
  return { seconds: (performance.now() - started) / 1000, megabytes, output: Buffer.concat(output).toString() };
}

function peakMemory(pid) {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
  } catch {
    return NaN;
  }
}

/** Runs the commands in turn, several times over, so that a busy moment hits all alike. Gives each one's median run. */
export async function medians(commands, rounds) {
  const runs = commands.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, command] of commands.entries()) runs[index].push(await measure(command));
  }
  return runs.map((each) => each.sort((a, b) => a.seconds - b.seconds)[Math.floor(rounds / 2)]);
}
