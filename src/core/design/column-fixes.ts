import type { Fix } from '../base/refusal';
import type { Model, ReadOptions } from '../model/model';
import { columnPatch, type Patch } from '../model/patch';

export function typeFix(model: Model, name: string, type: 'number' | 'date' | 'category'): Fix {
  const title = `Read ${name} as ${type === 'category' ? 'a category' : `${type}s`}`;
  return { title, patch: columnPatch(model, name, { type }) };
}

export function readFix(title: string, read: Patch<ReadOptions>): Fix {
  return { title, patch: { read } };
}
