#!/usr/bin/env node
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

// Runs the bundled command line from V8's code cache, since compiling it takes longer than a small fit. The build
// makes the cache from one run. A different V8 ignores it and compiles as usual.

const filename = join(__dirname, 'cli-main.js');
const cachePath = join(__dirname, 'cli-main.cache');
const isPriming = process.env.FULLRANK_WRITE_CODE_CACHE === '1';
const source = `(function (require, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
const script = new Script(source, { filename, cachedData: isPriming ? undefined : readFileSync(cachePath) });
if (isPriming) process.on('exit', () => writeFileSync(cachePath, script.createCachedData()));
(script.runInThisContext() as (load: NodeJS.Require, folder: string) => void)(require, __dirname);
