import type { ComponentChildren } from "preact";

/** Scrolls sideways where what it holds does not fit. */
export function Scroller({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="scroll" aria-label={name} tabIndex={0}>
      {children}
    </section>
  );
}
