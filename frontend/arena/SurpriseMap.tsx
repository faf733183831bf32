/** Why a likelihood judge accepted or caught a person: a gauge, and their replies word by word. */
import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { bits } from "../shared/format";
import type { Schema } from "../shared/schema";

type Word = Schema<"arena.Word">;

/** A word is marked from this many bits off what was expected, and fully shaded at the second. */
const [MARKED_BITS, FULL_BITS] = [1, 10];

interface Props {
  surprise: Schema<"arena.Surprise">;
  questions: string[];
  caught: boolean;
  judge: string;
}

function explanation({ text, excess, instead }: Word): string {
  const how =
    Math.abs(excess) < MARKED_BITS
      ? "about as surprising as its own words"
      : `${bits(Math.abs(excess))} ${excess > 0 ? "more" : "less"} surprising than its own words`;
  return `“${text.trim()}” was ${how}.${instead ? ` Its first choice there was “${instead}”.` : ""}`;
}

export function SurpriseMap({ surprise: { position, replies, telling }, questions, caught, judge }: Props) {
  const [chosen, setChosen] = useState<Word | null>(null);
  const reason = !caught
    ? `Your words surprised ${judge} about as much as its own do.`
    : position > 0
      ? `Your words were too surprising: ${judge} would hardly have written them.`
      : `Your words were too predictable: ${judge} is odder than that.`;
  return (
    <section class="card stack">
      <h2>{caught ? "What gave you away" : "How it read you"}</h2>
      <p>
        {reason} {telling.length > 0 && `Above all: ${telling.map((word) => `“${word}”`).join(", ")}.`}
      </p>
      <div class="scale" aria-hidden="true">
        <span>Too predictable</span>
        <span>Passes</span>
        <span>Too surprising</span>
        <i style={{ left: `${50 + 50 * position}%` }} />
      </div>
      <dl class="talk">
        {replies.map((words, turn) => (
          <Fragment key={turn}>
            <dt>Judge</dt>
            <dd class="prompt">{questions[turn]}</dd>
            <dt>Answer</dt>
            <dd>
              {words.map((word, index) => (
                <Fragment key={index}>
                  {index > 0 && " "}
                  <WordButton word={word} onChoose={() => setChosen(word)} />
                </Fragment>
              ))}
            </dd>
          </Fragment>
        ))}
      </dl>
      {replies.length > 0 && (
        <p class="hint word-note" aria-live="polite">
          {chosen
            ? explanation(chosen)
            : "A solid line marks a surprising word, and a dotted line a predictable one. Point at a word to see why."}
        </p>
      )}
    </section>
  );
}

function WordButton({ word, onChoose }: { word: Word; onChoose(): void }) {
  const size = Math.abs(word.excess);
  const kind = size < MARKED_BITS ? "" : word.excess > 0 ? "surprising" : "predictable";
  return (
    <button
      type="button"
      class={`mapped ${kind}`}
      style={{ "--shade": `${8 + 30 * Math.min(1, size / FULL_BITS)}%` }}
      onPointerEnter={onChoose}
      onFocus={onChoose}
      onClick={onChoose}
    >
      {word.text.trim()}
    </button>
  );
}
