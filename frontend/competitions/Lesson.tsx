/** The practice round's guide: the next thing that the player has not tried. */
import type { Hand } from "./HandDesk";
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

function handAdvice({ parts, state }: Hand): [number, string] {
  const hasTyped = parts.some((part) => part.kind === "typed");
  if (state === "done") return [4, "That is the whole game. Under Advanced you can choose the size of each draw."];
  if (!parts.length && state === "typing") return [1, "Press “Deal me cards”, and the model offers ways to go on."];
  if (!parts.length) return [2, "Tap the card that you like, or let the dice pick for free. There is no going back."];
  if (hasTyped || state === "finishing") return [4, "Spend what you like. The text ends by itself."];
  if (state === "typing") return [3, "Type a word or two. The more they surprise the model, the more they cost."];
  return [3, "To add words of your own, press ✎ on a card."];
}

export const Lesson = ({ state }: { state: DeskState }) => <Advice advice={advice(state)} />;
export const HandLesson = ({ hand }: { hand: Hand }) => <Advice advice={handAdvice(hand)} />;

function Advice({ advice: [step, text] }: { advice: [number, string] }) {
  return (
    <p class="notice" role="status">
      <b>{step} of 4.</b> {text}
    </p>
  );
}
