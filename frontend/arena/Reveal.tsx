/** The end of a game: who it was, and what each arm said. */
import { api } from "../shared/api";
import { useAction } from "../shared/useAction";
import { SurpriseMap } from "./SurpriseMap";
import { Talk } from "./Talk";
import type { Arm, GameView } from "./types";

interface Props {
  view: GameView;
  reveal: NonNullable<GameView["reveal"]>;
}

interface NextProps {
  lobby: string;
  results?: string;
}

function headline({ view, reveal }: Props): string {
  const right = reveal.guess === reveal.arm;
  if (!reveal.guess) return reveal.arm ? "The game is unfinished." : "There was no game.";
  if (view.seat === "judge") return right ? "You were right." : "You were wrong.";
  if (view.seat === "imitator") return right ? "You were caught." : "You passed.";
  return right ? "The judge was right." : "The judge was wrong.";
}

export function Reveal({ view, reveal, lobby, results }: Props & NextProps) {
  const names = {
    self: view.mode === "twins" ? reveal.twin : view.target,
    imitator: view.mode === "imitate" ? reveal.twin : view.imitator,
  };
  const heard = (arm: Arm) => (arm === "self" ? names.self : `${names.imitator}, imitating ${view.target}`);
  const judge = view.seat === "judge" ? "You were" : `${reveal.judge} was`;
  const { surprise, record, talks } = reveal;
  const arms = (["self", "imitator"] as const).filter((arm) => talks[arm]?.length && !surprise?.replies.length);
  const questions = (talks.imitator ?? []).filter(({ kind }) => kind === "question").map(({ text }) => text);
  return (
    <div class="stack">
      <div class="notice" role="status">
        <strong>{headline({ view, reveal })}</strong> {reveal.error}{" "}
        {reveal.arm && view.seat !== "imitator" && `${judge} talking with ${heard(reveal.arm)}.`}
      </div>
      <div class="row">
        <Next view={view} reveal={reveal} lobby={lobby} results={results} />
        {record && record.games > 0 && (
          <span class="streak">
            Streak <strong>{record.streak}</strong> · best {record.best_streak} · won {record.won} of {record.games}
          </span>
        )}
      </div>
      {surprise && (
        <SurpriseMap surprise={surprise} questions={questions} caught={reveal.guess !== "self"} judge={view.target} />
      )}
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
            <Talk lines={(talks[arm] ?? []).filter((line) => !line.surprise)} />
          </section>
        ))}
    </div>
  );
}

function Next({ view, reveal: { rematch }, lobby, results }: Props & NextProps) {
  const { run, busy, problem } = useAction();
  if (results || !rematch) {
    return (
      <a class="button primary" href={results ?? lobby}>
        {results ? "See the results" : "Play again"}
      </a>
    );
  }
  const open = () =>
    api("POST /arena/projects/{project_id}/games", { path: { project_id: view.project }, body: rematch });
  return (
    <>
      <button
        type="button"
        class="primary"
        disabled={busy}
        onClick={() => run(async () => location.assign((await open()).url))}
      >
        Play again
      </button>
      {problem}
    </>
  );
}
