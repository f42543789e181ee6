import { isRefusal, refuse, type Refusal } from '../base/refusal';
import type { Model } from './model';
import { modelSchema } from './schema';
import { validateModel } from './validate';

export const modelFileSuffix = '.fullrank.json';

export function parseModelFile(text: string, name: string): Model | Refusal {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const cause = (error as Error).message;
    return refuse('damaged-model', `${name} is not valid JSON (${cause}). Correct it, or delete it.`);
  }
  const version = (value as { version?: unknown } | null)?.version;
  if (typeof version === 'number' && version > 1) {
    const message = `${name} has version ${version}, from a newer Fullrank; this one reads version 1. Update Fullrank.`;
    return refuse('newer-model', message);
  }
  const model = validateModel(value);
  return isRefusal(model) ? refuse('damaged-model', `${name} is not a Fullrank model. ${model.error.message}`) : model;
}

/** Keys come in a fixed order, so that saving again changes only what the user changed. */
export function printModelFile(model: Model, data: string): string {
  const whole: Record<string, unknown> = { ...model, data };
  const isDefault = (key: string): boolean =>
    whole[key] === undefined ||
    ['{}', '[]'].includes(JSON.stringify(whole[key])) ||
    (whole[key] === 'auto' && ['coding', 'family', 'solver'].includes(key));
  const keys = Object.keys(modelSchema.entries).filter((key) => !isDefault(key));
  return `${JSON.stringify(Object.fromEntries(keys.map((key) => [key, whole[key]])), null, 2)}\n`;
}
