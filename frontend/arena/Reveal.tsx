/** The end of a game: who it was, and what each arm said. */
import { Talk } from "./Talk";
import type { Arm, Sight } from "./types";

interface Props {
  sight: Sight;
  reveal: NonNullable<Sight["reveal"]>;
}

function headline({ sight, reveal }: Props): string {
  const right = reveal.guess === reveal.arm;
  if (!reveal.guess) return reveal.arm ? "The game is unfinished." : "There was no game.";
  if (sight.seat === "judge") return right ? "You were right." : "You were wrong.";
  if (sight.seat === "imitator") return right ? "You were caught." : "You passed.";
  return right ? "The judge was right." : "The judge was wrong.";
}

export function Reveal({ sight, reveal }: Props) {
  const names = {
    self: sight.mode === "twins" ? reveal.twin : sight.target,
    imitator: sight.mode === "imitate" ? reveal.twin : sight.imitator,
  };
  const heard = (arm: Arm) => (arm === "self" ? names.self : `${names.imitator}, imitating ${sight.target}`);
  const judge = sight.seat === "judge" ? "You were" : `${reveal.judge} was`;
  const arms = (["self", "imitator"] as const).filter((arm) => reveal.talks[arm]?.length);
  return (
    <>
      <div class="notice" role="status">
        <strong>{headline({ sight, reveal })}</strong> {reveal.error}{" "}
        {reveal.arm && `${judge} talking with ${heard(reveal.arm)}.`}
      </div>
      {arms
        .sort((a, b) => Number(b === reveal.arm) - Number(a === reveal.arm))
        .map((arm) => (
          <section key={arm} class="card">
            <h2>
              {heard(arm)}{" "}
              <span class={`tag ${arm === reveal.arm ? "accent" : ""}`}>
                {arm === reveal.arm ? "heard" : "not heard"}
              </span>
            </h2>
            <Talk lines={reveal.talks[arm] ?? []} />
          </section>
        ))}
    </>
  );
}
