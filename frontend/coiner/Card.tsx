/** A dictionary card. Its children are the buttons that the page adds. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Term } from "../shared/Term";
import { useAction } from "../shared/useAction";
import { CardEditor } from "./CardEditor";
import { percent } from "./hooks";
import type { Word } from "./types";

interface Props {
  word: Word;
  editable?: boolean;
  /** Whether the example and the guess are still to come. */
  pending?: boolean;
  children?: ComponentChildren;
}

export function Card({ word, editable, pending, children }: Props) {
  const [editing, setEditing] = useState(false);
  const { run, problem } = useAction();
  return (
    <article class="card word" aria-label={word.word}>
      <h2>{word.word}</h2>
      <p class="row quiet">
        <span class="ipa">/{word.ipa}/</span>
        <i>{word.part}</i>
        {word.exists && <span class="tag">already a word</span>}
        <button
          type="button"
          class="plain"
          aria-label={`Say it: ${word.word}`}
          onClick={() => run(() => say(word.word))}
        >
          Say it
        </button>
      </p>
      {editing ? (
        <CardEditor word={word} onDone={() => setEditing(false)} />
      ) : (
        <>
          <p class="definition">{word.definition}</p>
          {word.usage ? (
            <p class="usage">{word.usage}</p>
          ) : (
            pending && word.part !== "title" && <p class="usage">Writing an example…</p>
          )}
        </>
      )}
      <dl>
        <dt>From</dt>
        <dd>
          {word.pieces.map((piece, index) => (
            <>
              {index > 0 && " + "}
              <Origin {...piece} />
            </>
          ))}
        </dd>
        <dt>Near</dt>
        <dd>{word.neighbours.join(", ")}</dd>
        <dt>
          <Term means="How often it is picked for its meaning from four new words. Chance is 25%.">Guessed</Term>
        </dt>
        <dd>{guessed(word) || (pending ? "…" : "not yet")}</dd>
      </dl>
      <div class="row actions">
        {children}
        {editable && !editing && (
          <button type="button" class="plain" onClick={() => setEditing(true)}>
            Edit
          </button>
        )}
      </div>
      {problem}
    </article>
  );
}

/** The source word, with the part that was used in bold. */
function Origin({ text, source, note }: Word["pieces"][number]) {
  if (!source)
    return (
      <>
        <b>{text}</b>
        {note && ` (${note})`}
      </>
    );
  const at = source.startsWith(text) ? 0 : source.length - text.length;
  return (
    <>
      {source.slice(0, at)}
      <b>{text}</b>
      {source.slice(at + text.length)}
    </>
  );
}

function guessed(word: Word): string {
  const byModel = word.guessability !== null && `${percent(word.guessability)} by ${word.guesser}`;
  const byPeople = word.guessed && `${word.guessed_right} of ${word.guessed} by people`;
  return [byModel, byPeople].filter(Boolean).join("; ");
}

/** With a voice on this device if there is one, since others send the word away. */
function say(text: string): Promise<unknown> {
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { lang: "en-US", rate: 0.85 });
  utterance.voice = speechSynthesis.getVoices().find((each) => each.localService && /^en/.test(each.lang)) ?? null;
  speechSynthesis.cancel();
  return new Promise((resolve, reject) => {
    utterance.onstart = utterance.onend = resolve;
    utterance.onerror = () => reject(new Error("This browser has no voice to speak with."));
    speechSynthesis.speak(utterance);
  });
}
