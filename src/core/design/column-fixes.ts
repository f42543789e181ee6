import type { Fix } from '../base/refusal';
import type { Model } from '../model/model';
import { columnPatch } from '../model/patch';

export function typeFix(model: Model, name: string, type: 'number' | 'date' | 'category'): Fix {
  return {
    title: `Read ${name} as ${type === 'category' ? 'a category' : `${type}s`}`,
    patch: columnPatch(model, name, { type }),
  };
}
