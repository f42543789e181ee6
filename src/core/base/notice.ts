import type { Patch } from '../model/model';

export interface Fix {
  title: string;
  patch: Patch;
}

/** Something the user should know about a result that was still produced. */
export interface Notice {
  code: string;
  message: string;
  /** The columns of the file that it is about. */
  sources: string[];
  count?: number;
  /** The first lines of the file that it is about, counted from 1. */
  lines?: number[];
  fixes?: Fix[];
}

/** A range of characters in the formula. */
export interface Span {
  start: number;
  end: number;
}

/** Why there is no result: a value, not an exception. */
export interface Refusal {
  error: { code: string; message: string; span?: Span; line?: number; fixes?: Fix[] };
}

export function refuse(
  code: string,
  message: string,
  details: Omit<Refusal['error'], 'code' | 'message'> = {},
): Refusal {
  return { error: { code, message, ...details } };
}

export function isRefusal(value: unknown): value is Refusal {
  return typeof value === 'object' && value !== null && 'error' in value;
}
