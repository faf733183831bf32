/** The practice round's guide: the next thing that the player has not tried. */
import type { DeskState } from "./types";

function advice({ steps, draw, ended }: DeskState): [number, string] {
  const tried = (...kinds: string[]) => steps.some((step) => kinds.includes(step.kind));
  if (ended)
    return [4, "That is the whole game. Entries end by rule, since choosing where to stop would be free steering."];
  if (draw && !draw.declared.finishing)
    return [
      tried("accept", "trim", "pass") ? 3 : 1,
      "The price is now held, and there is no going back. Settle the draw: every button shows what it costs.",
    ];
  if (!tried("accept", "trim", "pass"))
    return [1, "You pay for choice, and you fix how much before you look. Draw 4 drafts: taking one costs 2 bits."];
  if (!tried("write"))
    return [
      2,
      "Now type a word or two. The more they surprise the model, the more they cost. Asking the price is free.",
    ];
  if (steps.length < 3)
    return [
      3,
      "Draw again, keeping the right to pass or adding cut points. Each makes the menu bigger, and so dearer.",
    ];
  return [4, "Spend what you like, then let the model finish. That is free."];
}

export function Lesson({ state }: { state: DeskState }) {
  const [step, text] = advice(state);
  return (
    <p class="notice" role="status">
      <b>{step} of 4.</b> {text}
    </p>
  );
}
