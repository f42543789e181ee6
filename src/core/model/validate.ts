import * as v from 'valibot';
import { refuse, type Refusal } from '../base/refusal';
import type { Model } from './model';
import { modelSchema } from './schema';

/** Checks a value from outside (flags, a model file, stored state) against the model's schema. */
export function validateModel(value: unknown): Model | Refusal {
  const result = v.safeParse(modelSchema, value);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const key = v.getDotPath(issue);
  const problem = issue.expected === 'never' ? 'there is no such option' : issue.message;
  const message = key ? `The option ${key} is not valid: ${problem}.` : 'A model must be a JSON object.';
  return refuse('invalid-model', message);
}
