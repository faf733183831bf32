/** World entries: the list, the form for one, and importing a lorebook. */
import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { excerpt, number } from "../shared/format";
import { useAction } from "../shared/useAction";
import type { Loom } from "./loom";
import { commaSeparated } from "./spelling";
import type { Entry } from "./types";

type Content = Required<Entry["content"]>;

/** An entry that is being written. A new one has no id. */
export interface EntryDraft {
  id?: number;
  revision?: string;
  content: Content;
}

interface EntriesProps {
  loom: Loom;
  entries: Entry[];
  draft?: EntryDraft;
  setDraft(draft?: EntryDraft): void;
}

const BLANK: Content = {
  text: "",
  name: "",
  keywords: [],
  second_keywords: [],
  condition: "any",
  always: false,
  enabled: true,
  priority: 0,
};
const MOST_LISTED = 100;

export function Entries(props: EntriesProps) {
  const { loom, entries, draft, setDraft } = props;
  const [sought, setSought] = useState("");
  if (draft) return <EntryForm {...props} draft={draft} />;
  const found = entries
    .map((entry) => ({ ...entry, content: { ...BLANK, ...entry.content } }))
    .filter(({ content: { name, keywords, text } }) =>
      `${name} ${keywords} ${text}`.toLowerCase().includes(sought.toLowerCase()),
    );
  return (
    <section class="stack" aria-label="Entries">
      <div class="row">
        <h3 class="grow">Entries</h3>
        {entries.length > 5 && (
          <input
            type="search"
            aria-label="Find an entry"
            placeholder="Find an entry"
            onInput={(event) => setSought(event.currentTarget.value)}
          />
        )}
        {loom.editable.value && (
          <button type="button" onClick={() => setDraft({ content: BLANK })}>
            New entry
          </button>
        )}
      </div>
      <p class="hint">An entry tells the model about a person, place or thing whenever the recent text names it.</p>
      {found.length > 0 && (
        <ul class="entries">
          {found.slice(0, MOST_LISTED).map((entry) => {
            const { name, keywords, text, always, enabled } = entry.content;
            return (
              <li key={entry.id}>
                <button type="button" class="plain" onClick={() => setDraft(entry)}>
                  <b>{name || keywords[0]}</b> {excerpt(text, 70)}{" "}
                  <span class="tag">
                    {!enabled ? "off" : always ? "always" : excerpt(keywords.join(", "), 30) || "no keywords"}
                  </span>
                </button>
              </li>
            );
          })}
        </ul>
      )}
      {found.length > MOST_LISTED && (
        <p class="hint">And {number(found.length - MOST_LISTED)} more. Search to see them.</p>
      )}
      {loom.editable.value && !loom.guest && <LorebookImport loom={loom} />}
    </section>
  );
}

function EntryForm({ loom, entries, draft, setDraft }: EntriesProps & { draft: EntryDraft }) {
  const { content } = draft;
  const saved = entries.find((entry) => entry.id === draft.id);
  const [overtaken, setOvertaken] = useState(false);
  const { run, submit, problem, busy } = useAction();
  const set = (change: Partial<Content>) => setDraft({ ...draft, content: { ...content, ...change } });
  /** If a change is refused, the other person's version is on the page, and trying again may replace it. */
  const change = async (request: () => Promise<unknown>) => {
    setOvertaken(saved?.revision !== draft.revision);
    setDraft({ ...draft, revision: saved?.revision });
    await request();
    loom.worldVersion.value++;
    setDraft(undefined);
  };
  const [body, path] = [
    { content, revision: draft.revision },
    { ...loom.ids, entry_id: draft.id ?? 0 },
  ];
  const save = () =>
    change(() =>
      saved
        ? api("PUT /curation/trees/{tree_id}/entries/{entry_id}", { path, body })
        : api("POST /curation/trees/{tree_id}/entries", { path: loom.ids, body }),
    );
  const remove = () =>
    change(() =>
      api("DELETE /curation/trees/{tree_id}/entries/{entry_id}", { path, query: { revision: draft.revision } }),
    );
  const list = (name: "keywords" | "second_keywords", label: string) => (
    <div class="field">
      <label for={name}>{label}</label>
      <input
        id={name}
        defaultValue={content[name].join(", ")}
        onInput={(event) => set({ [name]: commaSeparated(event.currentTarget.value) })}
      />
    </div>
  );
  const tick = (name: "always" | "enabled", label: string) => (
    <label class="row">
      <input
        type="checkbox"
        checked={content[name]}
        onChange={(event) => set({ [name]: event.currentTarget.checked })}
      />
      {label}
    </label>
  );
  return (
    <form class="card stack" aria-label="Entry" onSubmit={submit(save)}>
      <fieldset class="stack entry" disabled={!loom.editable.value || busy}>
        <div class="fields">
          <div class="field">
            <label for="entry-name">Name</label>
            <input
              id="entry-name"
              maxLength={100}
              value={content.name}
              onInput={(event) => set({ name: event.currentTarget.value })}
            />
          </div>
          {list("keywords", "Keywords, with commas between")}
        </div>
        <div class="field">
          <label for="entry-text">What the model is told</label>
          <textarea
            id="entry-text"
            required
            rows={4}
            maxLength={20_000}
            value={content.text}
            onInput={(event) => set({ text: event.currentTarget.value })}
          />
        </div>
        <div class="row">
          {tick("enabled", "In use")}
          {tick("always", "Even without a keyword")}
        </div>
        <details>
          <summary>Advanced</summary>
          <div class="fields">
            {list("second_keywords", "Second keywords")}
            <div class="field">
              <label for="condition">Of those, the text must hold</label>
              <select
                id="condition"
                value={content.condition}
                onChange={(event) => set({ condition: event.currentTarget.value as Content["condition"] })}
              >
                <option value="any">At least one</option>
                <option value="all">All</option>
                <option value="none">None</option>
                <option value="not_all">Not all</option>
              </select>
            </div>
            <div class="field">
              <label for="priority">Priority, if room is short</label>
              <input
                id="priority"
                type="number"
                defaultValue={content.priority}
                onInput={(event) => set({ priority: Math.trunc(event.currentTarget.valueAsNumber) || 0 })}
              />
            </div>
          </div>
        </details>
      </fieldset>
      {draft.id && (!saved || overtaken || saved.revision !== draft.revision) && (
        <p class="notice" role="status">
          {saved
            ? `Someone else has changed this entry meanwhile. Theirs reads: “${saved.content.text}”`
            : "Someone else has deleted this entry. Saving adds it again."}
        </p>
      )}
      {problem}
      <div class="row">
        {loom.editable.value && (
          <button type="submit" class="primary">
            Save entry
          </button>
        )}
        <button type="button" class="plain" onClick={() => setDraft(undefined)}>
          {loom.editable.value ? "Cancel" : "Back"}
        </button>
        {saved && loom.editable.value && (
          <button
            type="button"
            class="plain danger"
            onClick={() => confirm("Delete this entry for good?") && run(remove)}
          >
            Delete
          </button>
        )}
      </div>
    </form>
  );
}

function LorebookImport({ loom }: { loom: Loom }) {
  const [report, setReport] = useState<[string, number][]>([]);
  const { run, problem, busy } = useAction();
  const upload = async (field: HTMLInputElement) => {
    const [file] = field.files ?? [];
    if (!file) return;
    const body = new FormData();
    body.set("file", file);
    field.value = "";
    setReport([]);
    const found = await api("POST /curation/trees/{tree_id}/lorebooks", { path: loom.ids, body });
    setReport([["Entries added", found.added], ...found.report]);
  };
  return (
    <div class="field">
      <label for="lorebook">Import a SillyTavern or NovelAI lorebook</label>
      <input
        id="lorebook"
        type="file"
        disabled={busy}
        onChange={({ currentTarget }) => run(() => upload(currentTarget))}
      />
      {problem}
      <span class="hint" role="status">
        {report.map(([what, count]) => `${what}: ${number(count)}. `)}
      </span>
    </div>
  );
}
