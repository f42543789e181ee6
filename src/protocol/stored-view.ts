import * as v from 'valibot';
import { tabNames } from './panel';

/** What the webview keeps across a reload of the window. Later releases must keep reading this: see docs/architecture.md. */
const viewSchema = v.object({
  version: v.literal(1),
  uri: v.string(),
  tab: v.picklist(tabNames),
  /** The sections that are unfolded. */
  open: v.array(v.string()),
  /** An earlier state that could not be read, carried along as it was. */
  unread: v.optional(v.unknown()),
});

export type StoredView = v.InferOutput<typeof viewSchema>;

/** The stored view or, where it cannot be read, as much as can be told from it, with the whole kept in `unread`. */
export function readView(stored: unknown): Partial<StoredView> {
  if (v.is(viewSchema, stored)) return stored;
  return { uri: v.is(v.object({ uri: v.string() }), stored) ? stored.uri : undefined, unread: stored ?? undefined };
}
