/** The end of a game: who it was, and what each arm said. */
import { Talk } from "./Talk";
import type { Arm, GameView } from "./types";

interface Props {
  view: GameView;
  reveal: NonNullable<GameView["reveal"]>;
}

function headline({ view, reveal }: Props): string {
  const right = reveal.guess === reveal.arm;
  if (!reveal.guess) return reveal.arm ? "The game is unfinished." : "There was no game.";
  if (view.seat === "judge") return right ? "You were right." : "You were wrong.";
  if (view.seat === "imitator") return right ? "You were caught." : "You passed.";
  return right ? "The judge was right." : "The judge was wrong.";
}

export function Reveal({ view, reveal }: Props) {
  const names = {
    self: view.mode === "twins" ? reveal.twin : view.target,
    imitator: view.mode === "imitate" ? reveal.twin : view.imitator,
  };
  const heard = (arm: Arm) => (arm === "self" ? names.self : `${names.imitator}, imitating ${view.target}`);
  const judge = view.seat === "judge" ? "You were" : `${reveal.judge} was`;
  const arms = (["self", "imitator"] as const).filter((arm) => reveal.talks[arm]?.length);
  return (
    <>
      <div class="notice" role="status">
        <strong>{headline({ view, reveal })}</strong> {reveal.error}{" "}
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
