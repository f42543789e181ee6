import type { Patch } from '../model/patch';
import type { RefusalCode } from './refusal-codes';
import { capitalized } from './wording';

export interface Fix {
  title: string;
  patch: Patch;
}

/** Something that the user can set, where there is no one value to offer as a fix. */
export type Setting = 'delimiter' | 'encoding' | 'skip' | 'fix' | 'unseen' | 'time' | 'unit' | 'sheet';

/** How the user can go on. Messages leave that to each view: flags in the terminal, buttons in the panel. */
export interface WaysOut {
  fixes?: Fix[];
  settings?: Setting[];
}

/** A range of characters in the formula. */
export interface Span {
  start: number;
  end: number;
}

/** Why there is no result: a value, not an exception. */
export interface Refusal {
  error: WaysOut & {
    code: RefusalCode;
    message: string;
    span?: Span;
    /** The span is in the condition on rows, and not in the formula. */
    isInWhere?: true;
    field?: 'where' | 'testWhere';
    line?: number;
    /** The same request may succeed another time. */
    isTransient?: boolean;
  };
}

export function refuse(
  code: RefusalCode,
  message: string,
  details: Omit<Refusal['error'], 'code' | 'message'> = {},
): Refusal {
  return { error: { code, message, ...details } };
}

export function isRefusal(value: unknown): value is Refusal {
  return typeof value === 'object' && value !== null && 'error' in value;
}

/** Why something cannot be done with a model, and the change with which it could. */
export interface Obstacle {
  reason: string;
  /** An instruction, in lower case. */
  change: string;
  /** The code of its refusal, if it has its own. */
  code?: RefusalCode;
  fixes?: Fix[];
}

export function refuseFor({ reason, change, code = 'unsuitable-model', fixes }: Obstacle): Refusal {
  return refuse(code, `${reason}. ${capitalized(change)}.`, { fixes });
}
