// Runs its arguments as shell commands, all at once. Each one's output is printed whole, when it ends.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

await Promise.all(
  process.argv.slice(2).map(async (command) => {
    const child = spawn(command, { shell: true, stdio: ['ignore', 'pipe', 'pipe'] });
    const output = [];
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => output.push(chunk));
    const [status] = await once(child, 'close');
    console.log(`\n── ${status === 0 ? 'passed' : 'FAILED'}: ${command}\n${Buffer.concat(output)}`);
    if (status !== 0) process.exitCode = 1;
  }),
);
