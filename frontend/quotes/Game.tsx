/** Beat the classifier: both guess the labels of quotes that it did not learn from. */

import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { Loading, type Props, pathOf, useLoaded } from "./calls";
import { useKeys } from "./keys";

export function Game({ state }: Props) {
  const [games, setGames] = useState(0);
  return <Rounds key={`${games} ${state.report_of > 0}`} state={state} onAgain={() => setGames(games + 1)} />;
}

function Rounds({ state, onAgain }: Props & { onAgain(): void }) {
  const [rounds, error] = useLoaded(
    (signal) => api("GET /quotes/classifiers/{classifier_id}/game", { path: pathOf(state), signal }),
    0,
  );
  const [picks, setPicks] = useState<string[]>([]);
  const [at, setAt] = useState(0);
  const round = rounds?.[at];
  const picked = picks[at];
  const over = picks.length === rounds?.length;
  const pick = (label: string) => picked === undefined && setPicks([...picks, label]);
  const next = () => picked !== undefined && (over ? onAgain() : setAt(at + 1));
  useKeys({ ...Object.fromEntries(round?.choices.map((label, key) => [key + 1, () => pick(label)]) ?? []), n: next });

  if (!rounds) return <Loading error={error} />;
  if (!round)
    return (
      <div class="empty">
        <p>The game starts once there are held-out quotes, after training.</p>
      </div>
    );
  const played = rounds.slice(0, picks.length);
  const yours = played.filter(({ label }, index) => label === picks[index]).length;
  const its = played.filter(({ label, guess }) => label === guess).length;
  return (
    <div class="column stack">
      <div class="row">
        <span class="quiet grow">
          Beat the classifier on quotes that it did not learn from. Round {at + 1} of {rounds.length}.
        </span>
        <strong>
          You {yours} · Classifier {its}
        </strong>
      </div>
      <blockquote class="card prose">{round.text}</blockquote>
      <div class="row">
        {round.choices.map((label, key) => (
          <button key={label} type="button" aria-pressed={label === picked} onClick={() => pick(label)}>
            <kbd>{key + 1}</kbd> {label}
          </button>
        ))}
      </div>
      {picked !== undefined && (
        <div class={`notice row ${picked === round.label ? "success" : "error"}`} role="status">
          <span class="grow">
            It was {round.label}. The classifier said {round.guess}.{" "}
            {over && <strong>{yours > its ? "You win!" : yours < its ? "The classifier wins." : "A draw."}</strong>}
          </span>
          <button type="button" onClick={next}>
            <kbd>N</kbd> {over ? "Play again" : "Next"}
          </button>
        </div>
      )}
    </div>
  );
}
