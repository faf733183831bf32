import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const SMALLEST = 0.4;

/** Fills its parent, and shrinks its type until its content needs no scrolling. */
export function Fit({ class: name, children }: { class: string; children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const fit = () => {
    const element = box.current;
    for (let scale = 1; element && scale >= SMALLEST; scale -= 0.05) {
      element.style.fontSize = `${scale}em`;
      if (element.scrollHeight <= element.clientHeight + 1) break;
    }
  };
  useLayoutEffect(fit);
  useLayoutEffect(() => {
    addEventListener("resize", fit);
    document.fonts.ready.then(fit);
    return () => removeEventListener("resize", fit);
  }, []);
  return (
    <div ref={box} class={`fit ${name}`}>
      {children}
    </div>
  );
}
