// Installs code-server ahead of the tests, so that a machine that cannot have it fails early.
import { codeServerAdvice, obtainCodeServer } from './programs.mjs';

const program = obtainCodeServer();
console.log(program ? `code-server is ${program}` : `There is no code-server. ${codeServerAdvice}`);
process.exitCode = program ? 0 : 1;
