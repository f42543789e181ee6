// Where the project and the things made from it are.
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const projectRoot = fileURLToPath(new URL('..', import.meta.url));
export const packagedExtension = path.join(projectRoot, 'fullrank.vsix');
export const testOutput = path.join(projectRoot, '.test-output');
