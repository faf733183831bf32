/** A dictionary card. Its children are the buttons that the page adds. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { Term } from "../shared/Term";
import { useAction } from "../shared/useAction";
import { Field, Select } from "./Field";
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
  const [editing, setEditing] = useState<Word | null>(null);
  const { run, problem } = useAction();
  return (
    <article class="card word" aria-label={word.word}>
      <h2>{word.word}</h2>
      <p class="row quiet">
        <span class="ipa">/{word.ipa}/</span>
        <i>{word.part}</i>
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
        <Editor word={editing} onDone={() => setEditing(null)} />
      ) : (
        <>
          <p class="definition">{word.definition}</p>
          {word.usage ? <p class="usage">{word.usage}</p> : pending && <p class="usage">Writing an example…</p>}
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
          <Term means="How often it is picked for its meaning from four new words. Chance is 25%. The model took no part in the search.">
            Guessed
          </Term>
        </dt>
        <dd>{guessed(word) || (pending ? "…" : "not yet")}</dd>
      </dl>
      <div class="row actions">
        {children}
        {editable && !editing && (
          <button type="button" class="plain" onClick={() => setEditing(word)}>
            Edit
          </button>
        )}
      </div>
      {problem}
    </article>
  );
}

/** The source word, with the part that was used in bold. */
function Origin({ text, source }: Word["pieces"][number]) {
  if (!source) return <b>{text}</b>;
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

const EDITABLE = ["definition", "usage", "ipa", "part"] as const;

/** `word` is the card as it was when editing began. */
function Editor({ word, onDone }: { word: Word; onDone(): void }) {
  const { submit, busy, problem } = useAction();
  const save = submit(async (form) => {
    const changed = EDITABLE.filter((name) => form.get(name) !== word[name]);
    const was = Object.fromEntries(changed.map((name) => [name, word[name]]));
    await api("PATCH /coiner/words/{word_id}", {
      path: { word_id: word.id },
      body: { ...Object.fromEntries(changed.map((name) => [name, form.get(name)])), was },
    });
    onDone();
  });
  return (
    <form class="stack" onSubmit={save} aria-busy={busy}>
      <Field label="Definition">
        <textarea name="definition" rows={2} defaultValue={word.definition} />
      </Field>
      <Field label="Example">
        <textarea name="usage" rows={3} defaultValue={word.usage} />
      </Field>
      <div class="fields">
        <Field label="Pronunciation">
          <input name="ipa" defaultValue={word.ipa} />
        </Field>
        <Field label="Part of speech">
          <Select name="part" value={word.part} options={["noun", "verb", "adjective", "adverb", "title"]} />
        </Field>
      </div>
      <div class="row">
        <button type="submit" class="primary">
          Save
        </button>
        <button type="button" class="plain" onClick={onDone}>
          Cancel
        </button>
      </div>
      {problem}
    </form>
  );
}
