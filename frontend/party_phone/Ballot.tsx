import { Fit } from "../party/Fit";
import type { Phone } from "../party/types";
import { useAction } from "../shared/useAction";

/** How much of the shared story a phone repeats above the cards. */
const LAST_WORDS = 22;

export function Ballot({ phone, vote }: { phone: Phone; vote(choice: number): Promise<unknown> }) {
  const { scene, round, choices, choice } = phone;
  const { run, problem } = useAction();
  const words = [round?.opening, ...(scene.story?.passages ?? []).map(({ text }) => text)].join("").split(/\s+/);
  const lead = scene.question === "card" && words.length > LAST_WORDS ? ["…", ...words.slice(-LAST_WORDS)] : words;
  return (
    <>
      <h1>{scene.title}</h1>
      <Fit class={`ballot asks-${scene.question}`}>
        <p class="lead" dir="auto">
          {lead.join(" ")}
          {scene.question !== "theme" && "…"}
        </p>
        {scene.options.map(
          ({ label, text }, index) =>
            choices.includes(index) && (
              <button
                key={label}
                type="button"
                class={`option colour-${index}`}
                aria-pressed={choice === index}
                onClick={() => run(() => vote(index))}
              >
                <span class="letter">{choice === index ? "✓" : label}</span>
                <span dir="auto">{text}</span>
              </button>
            ),
        )}
      </Fit>
      {problem}
    </>
  );
}
