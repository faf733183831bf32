/** The form that edits a card. */
import { useState } from "preact/hooks";
import { ApiError, api } from "../shared/api";
import { useAction } from "../shared/useAction";
import { Field, Select } from "./Field";
import type { Word } from "./types";

const FIELDS = ["definition", "usage", "ipa", "part"] as const;

/** If someone else saves first, what was typed stays, their changes are shown, and saving again replaces them. */
export function CardEditor(props: { word: Word; onDone(): void }) {
  const [word] = useState(props.word);
  const [theirs, setTheirs] = useState(word);
  const { submit, busy, problem } = useAction();
  const path = { word_id: word.id };
  const save = submit(async (form) => {
    const changed = FIELDS.filter((name) => form.get(name) !== word[name]).map((name) => [name, form.get(name)]);
    try {
      await api("PATCH /coiner/words/{word_id}", {
        path,
        body: { ...Object.fromEntries(changed), revision: theirs.revision },
      });
    } catch (error) {
      if (error instanceof ApiError && error.status === 409)
        setTheirs(await api("GET /coiner/words/{word_id}", { path }));
      throw error;
    }
    props.onDone();
  });
  const hint = (name: (typeof FIELDS)[number]) =>
    theirs[name] === word[name] ? "" : `Theirs: ${theirs[name] || "none"}`;
  return (
    <form class="stack" onSubmit={save} aria-busy={busy}>
      <Field label="Definition" hint={hint("definition")}>
        <textarea name="definition" rows={2} defaultValue={word.definition} />
      </Field>
      <Field label="Example" hint={hint("usage")}>
        <textarea name="usage" rows={3} defaultValue={word.usage} />
      </Field>
      <div class="fields">
        <Field label="Pronunciation" hint={hint("ipa")}>
          <input name="ipa" defaultValue={word.ipa} />
        </Field>
        <Field label="Part of speech" hint={hint("part")}>
          <Select name="part" value={word.part} options={["noun", "verb", "adjective", "adverb", "title"]} />
        </Field>
      </div>
      <div class="row">
        <button type="submit" class="primary">
          Save
        </button>
        <button type="button" class="plain" onClick={props.onDone}>
          Cancel
        </button>
      </div>
      {problem}
    </form>
  );
}
