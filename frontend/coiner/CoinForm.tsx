/** Asks for a meaning: a phrase, a blend, a sum or a picture. */
import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { useAction } from "../shared/useAction";
import { ControlFields, DEFAULTS, readControls } from "./ControlFields";
import { Field, Select } from "./Field";
import { open } from "./hooks";
import type { Setting } from "./types";

const KINDS = ["Phrase", "Blend", "Arithmetic", "Picture"] as const;
const EXAMPLES = ["boasting", "joy", "criticism"];
const MOST_CONCEPTS = 12;

export function CoinForm({ project, models, noClip }: Setting) {
  const [kind, setKind] = useState<(typeof KINDS)[number]>("Phrase");
  const { submit, busy, problem } = useAction();
  const offered = [...(kind === "Picture" ? [] : models.encoders), ...models.picture_models];

  const coin = submit(async (form) => {
    const weights = form.getAll("weight");
    const body = {
      meaning: String(form.get("meaning") ?? ""),
      concepts: form.getAll("concept").map((text, index) => ({ text: String(text), weight: Number(weights[index]) })),
      controls: readControls(form),
      space: String(form.get("space")),
      writer: String(form.get("writer")),
    };
    const path = { project_id: project };
    if (kind !== "Picture") return open(await api("POST /coiner/projects/{project_id}/searches", { path, body }));
    const upload = new FormData();
    upload.set("picture", form.get("picture") as File);
    upload.set("options", JSON.stringify(body));
    return open(await api("POST /coiner/projects/{project_id}/picture-searches", { path, body: upload }));
  });

  return (
    <form class="card stack" onSubmit={coin} aria-busy={busy}>
      <fieldset class="row" aria-label="Kind of meaning">
        {KINDS.map((each) => (
          <button key={each} type="button" class="plain" aria-pressed={each === kind} onClick={() => setKind(each)}>
            {each}
          </button>
        ))}
      </fieldset>
      <fieldset hidden={kind !== "Phrase"} disabled={kind !== "Phrase"}>
        <Field label="What should the word mean?">
          <input
            name="meaning"
            class="prose"
            defaultValue={new URLSearchParams(location.search).get("meaning") ?? ""}
            placeholder="the guilt of owning books you have never read"
          />
        </Field>
      </fieldset>
      <fieldset hidden={kind !== "Blend"} disabled={kind !== "Blend"} class="stack">
        <Concepts />
      </fieldset>
      <fieldset hidden={kind !== "Arithmetic"} disabled={kind !== "Arithmetic"}>
        <Field
          label="Add and subtract meanings"
          hint="Up to three words a part, with spaces around a minus. 2*joy counts double."
        >
          <input name="meaning" class="prose" placeholder="humans - beasts" />
        </Field>
      </fieldset>
      {kind === "Picture" &&
        (offered.length ? (
          <Field label="A picture to name" hint="JPEG, PNG, WebP or GIF, up to 20 MB">
            <input type="file" name="picture" accept="image/jpeg,image/png,image/webp,image/gif" required />
          </Field>
        ) : (
          <p class="notice">{noClip}</p>
        ))}
      <details>
        <summary>Controls</summary>
        <div class="fields">
          <ControlFields controls={DEFAULTS} />
          <Field label="Meanings by">
            <Select name="space" options={offered} />
          </Field>
          <Field label="Examples by">
            <Select name="writer" options={models.writers} />
          </Field>
        </div>
      </details>
      <div>
        <button type="submit" class="primary" disabled={!offered.length}>
          Coin words
        </button>
      </div>
      {problem}
    </form>
  );
}

function Concepts() {
  const [count, setCount] = useState(EXAMPLES.length);
  return (
    <>
      <legend>Concepts, and how much of each</legend>
      {Array.from({ length: count }, (_, index) => index + 1).map((place) => (
        <div class="row" key={place}>
          <input name="concept" class="grow" aria-label={`Concept ${place}`} placeholder={EXAMPLES[place - 1]} />
          <input
            type="range"
            name="weight"
            aria-label={`Weight ${place}`}
            min={0.1}
            max={2}
            step={0.1}
            defaultValue={1}
          />
        </div>
      ))}
      <div>
        <button type="button" class="plain" disabled={count === MOST_CONCEPTS} onClick={() => setCount(count + 1)}>
          Add a concept
        </button>
      </div>
    </>
  );
}
