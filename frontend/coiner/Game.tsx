/** The guessing game, for people. */
import { useEffect, useState } from "preact/hooks";
import { api } from "../shared/api";
import { count } from "../shared/format";
import { useAction } from "../shared/useAction";
import { Card } from "./Card";
import { NoWords } from "./Lexicon";
import type { Setting, Word } from "./types";

interface Riddles {
  left: number;
  next: { id: string; definition: string; lineup: string[] } | null;
}

interface Verdict {
  right: boolean;
  counts: boolean;
  word: Word;
}

export function Game({ project }: Setting) {
  const [riddles, setRiddles] = useState<Riddles | null>(null);
  const [verdict, setVerdict] = useState<Verdict | null>(null);
  const { run, problem } = useAction();
  const next = () =>
    run(async () => {
      setRiddles(await api<Riddles>("GET", `coiner/projects/${project}/riddle`));
      setVerdict(null);
    });
  useEffect(() => void next(), []);
  if (!riddles) return <>{problem}</>;
  const riddle = riddles.next;
  if (!riddle) return <NoWords project={project} needed="There is no word left for you to guess." />;
  const guess = (choice: string) =>
    run(async () => setVerdict(await api<Verdict>("POST", `coiner/words/${riddle.id}/guess`, { choice })));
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
