/** The guessing game, for people. */
import { useEffect, useState } from "preact/hooks";
import { api } from "../shared/api";
import { count } from "../shared/format";
import type { Schema } from "../shared/schema";
import { useAction } from "../shared/useAction";
import { Card } from "./Card";
import { NoWords } from "./Lexicon";
import type { Setting } from "./types";

export function Game({ project, archived }: Setting) {
  const [riddles, setRiddles] = useState<Schema<"coiner.Riddles"> | null>(null);
  const [verdict, setVerdict] = useState<Schema<"coiner.GuessOut"> | null>(null);
  const { run, problem } = useAction();
  const next = () =>
    run(async () => {
      setRiddles(await api("GET /coiner/projects/{project_id}/riddle", { path: { project_id: project } }));
      setVerdict(null);
    });
  useEffect(() => void next(), []);
  if (archived) return <p class="empty">This project is archived, so it takes no more guesses.</p>;
  if (!riddles) return <>{problem}</>;
  const riddle = riddles.next;
  if (!riddle) return <NoWords project={project} needed="There is no word left for you to guess." />;
  const guess = (choice: string) =>
    run(async () =>
      setVerdict(await api("POST /coiner/words/{word_id}/guess", { path: { word_id: riddle.id }, body: { choice } })),
    );
  return (
    <div class="stack">
      {verdict ? (
        <>
          <p class={`notice ${verdict.right ? "success" : "error"}`} role="status">
            {verdict.right ? "Right" : "No"}, it is “{verdict.word.word}”.
            {!verdict.counts && " You already knew this word, so the guess is not counted."}
          </p>
          <Card word={verdict.word}>
            <button type="button" class="primary" ref={(button) => button?.focus()} onClick={next}>
              Next
            </button>
          </Card>
        </>
      ) : (
        <div class="card stack">
          <p class="quiet">Which word means this? {count(riddles.left, "word")} to go.</p>
          <p class="prose">{riddle.definition}</p>
          <div class="fields lineup">
            {riddle.lineup.map((word) => (
              <button key={word} type="button" onClick={() => guess(word)}>
                {word}
              </button>
            ))}
          </div>
        </div>
      )}
      {problem}
    </div>
  );
}
