import { readFileSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import type { Refusal } from '../core/base/refusal';
import type { Model } from '../core/model/model';
import { parseModelFile } from '../core/model/model-file';
import { refuseFile } from './source';

export function readModelFile(path: string): Model | Refusal {
  try {
    const bytes = readFileSync(path);
    return parseModelFile(new TextDecoder(getBOMEncoding(bytes) ?? undefined).decode(bytes), path);
  } catch (error) {
    return refuseFile(path, error);
  }
}
