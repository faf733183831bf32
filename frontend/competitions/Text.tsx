import type { Step } from "./types";

/** An entry's text, with its prompt, sampled and typed parts told apart, and its last step marked. */
export function Text({ prompt, steps, coming = "" }: { prompt: string; steps: Step[]; coming?: string }) {
  return (
    <p class="prose entry-text">
      <span class="prompt">{prompt}</span>
      {steps.map((step, index) => (
        <span key={index} class={step.kind === "write" ? "typed" : ""} data-last={index === steps.length - 1}>
          {step.text}
        </span>
      ))}
      {coming}
    </p>
  );
}

export const STEP_NAMES: Record<Step["kind"], string> = {
  accept: "Accepted",
  trim: "Trimmed a draft",
  pass: "Passed",
  default: "Settled by the deadline",
  finish: "The model finished",
  write: "Wrote",
};
