/** Asks for a meaning: a phrase, a blend of concepts, a sum, two words or a picture. */
import { useEffect, useState } from "preact/hooks";
import { api } from "../shared/api";
import { useAction } from "../shared/useAction";
import { Concepts } from "./Concepts";
import { ControlFields, DEFAULTS, readControls } from "./ControlFields";
import { Field, Select } from "./Field";
import { Missing, open } from "./hooks";
import type { Search, Setting } from "./types";

const TABS = { phrase: "Phrase", blend: "Blend", arithmetic: "Arithmetic", words: "Two words", picture: "Picture" };
type Tab = keyof typeof TABS;

/** With `?from=ID` in the address, the form opens on that search's meaning and controls. */
export function CoinForm(setting: Setting) {
  const from = new URLSearchParams(location.search).get("from");
  const [earlier, setEarlier] = useState<Search | null | undefined>(from ? undefined : null);
  useEffect(() => {
    if (from)
      api("GET /coiner/searches/{search_id}", { path: { search_id: from } }).then(setEarlier, () => setEarlier(null));
  }, [from]);
  return earlier === undefined ? <Missing state={null} /> : <Form {...setting} earlier={earlier} />;
}

function Form({ project, models, guest, noPictureModel, earlier }: Setting & { earlier: Search | null }) {
  const [tab, setTab] = useState<Tab>(earlier?.kind ?? "phrase");
  const { submit, busy, problem } = useAction();
  const spaces = (tab === "picture" ? models?.picture_models : models?.encoders) ?? [];
  const terms = (kind: Tab) => (earlier?.kind === kind ? earlier.terms : []);
  const only = (kind: Tab) => ({ hidden: tab !== kind, disabled: tab !== kind });

  const coin = submit(async (form) => {
    const text = (name: string) => (form.has(name) ? String(form.get(name)) : undefined);
    const weights = form.getAll("weight");
    const body = {
      meaning: form.getAll("meaning").join("+"),
      kind: tab === "blend" || tab === "picture" ? undefined : tab,
      concepts: form.getAll("concept").map((text, index) => ({ text: String(text), weight: Number(weights[index]) })),
      controls: readControls(form),
      space: text("space"),
      writer: text("writer"),
      proposer: text("proposer"),
    };
    const path = { project_id: project };
    if (tab !== "picture") return open(await api("POST /coiner/projects/{project_id}/searches", { path, body }));
    const upload = new FormData();
    upload.set("picture", form.get("picture") as File);
    upload.set("options", JSON.stringify(body));
    return open(await api("POST /coiner/projects/{project_id}/picture-searches", { path, body: upload }));
  });

  return (
    <form class="card stack" onSubmit={coin} aria-busy={busy}>
      <fieldset class="row" aria-label="Kind of meaning">
        {(Object.keys(TABS) as Tab[])
          .filter((each) => !guest || each !== "picture")
          .map((each) => (
            <button key={each} type="button" class="plain" aria-pressed={each === tab} onClick={() => setTab(each)}>
              {TABS[each]}
            </button>
          ))}
      </fieldset>
      <fieldset {...only("phrase")}>
        <Field label="What should the word mean?">
          <input
            name="meaning"
            class="prose"
            defaultValue={terms("phrase")[0]?.text ?? new URLSearchParams(location.search).get("meaning") ?? ""}
            placeholder="the guilt of owning books you have never read"
          />
        </Field>
      </fieldset>
      <fieldset {...only("blend")} class="stack">
        <Concepts given={terms("blend")} />
      </fieldset>
      <fieldset {...only("arithmetic")}>
        <Field label="Add and subtract meanings" hint="2*joy counts double.">
          <input name="meaning" class="prose" placeholder="humans - beasts" defaultValue={sum(terms("arithmetic"))} />
        </Field>
      </fieldset>
      <fieldset {...only("words")} class="fields">
        <Field label="It starts like">
          <input name="meaning" class="prose" placeholder="skip" defaultValue={terms("words")[0]?.text} required />
        </Field>
        <Field label="It ends like">
          <input name="meaning" class="prose" placeholder="vacation" defaultValue={terms("words")[1]?.text} required />
        </Field>
      </fieldset>
      {tab === "picture" &&
        (spaces.length ? (
          <Field label="A picture to give a title" hint="JPEG, PNG, WebP or GIF, up to 20 MB">
            <input type="file" name="picture" accept="image/jpeg,image/png,image/webp,image/gif" required />
          </Field>
        ) : (
          <p class="notice">{noPictureModel}</p>
        ))}
      {tab !== "words" && (
        <details>
          <summary>Controls</summary>
          <div class="fields">
            <ControlFields controls={earlier?.controls ?? DEFAULTS} guest={guest} titled={tab === "picture"} />
            {models && !guest && (
              <>
                <Field label="Meanings by">
                  <Select name="space" options={spaces} value={earlier?.space} />
                </Field>
                <Field label="Guessed by">
                  <Select name="writer" options={models.writers} />
                </Field>
                {models.proposers.length > 0 && (
                  <Field label="Helped by" hint="It suggests words, judges them and writes examples">
                    <Select name="proposer" options={[...models.proposers, ["", "no language model"]]} />
                  </Field>
                )}
              </>
            )}
          </div>
        </details>
      )}
      <div>
        <button type="submit" class="primary" disabled={!spaces.length}>
          Coin words
        </button>
      </div>
      {problem}
    </form>
  );
}

function sum(terms: Search["terms"]): string {
  const times = (weight: number) => (Math.abs(weight) === 1 ? "" : `${Math.abs(weight)}*`);
  const parts = terms.map(({ text, weight }) => `${weight < 0 ? "-" : "+"} ${times(weight)}${text}`);
  return parts.join(" ").replace(/^\+ /, "");
}
