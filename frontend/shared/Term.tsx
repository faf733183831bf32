import type { ComponentChildren } from "preact";

/** A word that explains itself on hover and focus. In a template: `<button type="button" class="term" data-means="…">`. */
export function Term({ means, children }: { means: string; children: ComponentChildren }) {
  return (
    <button type="button" class="term" data-means={means}>
      {children}
    </button>
  );
}
