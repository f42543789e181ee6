declare module 'json-merge-patch/lib/apply' {
  /** Applies the patch to `target` in place. */
  export default function apply(target: unknown, patch: unknown): unknown;
}
