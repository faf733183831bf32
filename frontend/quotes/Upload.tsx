/** Choosing a table, and seeing how it will be read before anything is stored. */
import { useEffect, useState } from "preact/hooks";
import { api, messageOf } from "../shared/api";
import { count } from "../shared/format";
import { Problem, useAction } from "../shared/useAction";
import { type Choices, Reading } from "./Reading";
import type { Preview } from "./types";

export const TABLES = ".csv,.tsv,.txt,.xlsx,.json,.jsonl,.ndjson";

interface Props {
  /** The path that has `preview` and `action` under it. */
  base: string;
  action: string;
  verb: string;
  /** Whether what is made needs a title. */
  titled?: boolean;
  onDone(answer: { url: string }): void;
}

function formOf(file: File, { leave_out, label_column, ...rest }: Choices): FormData {
  const form = new FormData();
  form.set("file", file);
  for (const [name, value] of Object.entries(rest)) if (value !== undefined) form.set(name, String(value));
  if (label_column) form.set("label_column", label_column);
  if (label_column === "") form.set("labelled", "false");
  for (const label of leave_out) form.append("leave_out", label);
  return form;
}

export function Upload({ base, action, verb, titled, onDone }: Props) {
  const [file, setFile] = useState<File | null>(null);
  const [title, setTitle] = useState("");
  const [pasted, setPasted] = useState("");
  const [choices, setChoices] = useState<Choices>({ leave_out: [] });
  const [preview, setPreview] = useState<Preview | null>(null);
  const [reading, setReading] = useState(false);
  const [unread, setUnread] = useState("");
  const { busy, problem, run } = useAction();

  const choose = (chosen: File | null | undefined) => {
    setFile(chosen ?? null);
    setTitle("");
    setPreview(null);
    setUnread("");
    setChoices({ leave_out: [] });
  };
  useEffect(() => {
    setReading(Boolean(file));
    if (!file) return;
    const stale = new AbortController();
    api<Preview>("POST", `${base}/preview`, formOf(file, choices), stale.signal)
      .then((read) => {
        if (stale.signal.aborted) return;
        setPreview(read);
        setUnread("");
      })
      .catch((failure) => stale.signal.aborted || setUnread(messageOf(failure)))
      .finally(() => stale.signal.aborted || setReading(false));
    return () => stale.abort();
  }, [file, choices]);

  if (file && preview) {
    const store = async () => {
      const form = formOf(file, choices);
      form.set("title", title);
      onDone(await api("POST", `${base}/${action}`, form));
      choose(null);
      setPasted("");
    };
    return (
      <section class="card stack" aria-label="Preview" aria-busy={reading}>
        <h2>{file.name}</h2>
        <Reading preview={preview} choices={choices} onChange={setChoices} />
        {titled && (
          <div class="field">
            <label for="title">Call the classifier</label>
            <input
              id="title"
              maxLength={100}
              placeholder={file.name.replace(/\.\w+$/, "")}
              value={title}
              onInput={(event) => setTitle(event.currentTarget.value)}
            />
          </div>
        )}
        <Problem error={unread || preview.problem} />
        {problem}
        <div class="row">
          <button
            type="button"
            class="primary"
            disabled={busy || reading || Boolean(unread || preview.problem)}
            onClick={() => run(store)}
          >
            {verb} {count(preview.rows, "quote")}
          </button>
          <button type="button" class="plain" onClick={() => choose(null)}>
            Choose another file
          </button>
          {(busy || reading) && <progress aria-label="Reading" />}
        </div>
      </section>
    );
  }
  return (
    <section
      class="card stack drop"
      aria-label="Upload"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        if (!event.dataTransfer?.files.length) return;
        event.preventDefault();
        choose(event.dataTransfer.files[0]);
      }}
    >
      <label for="table">Drop a table of quotes here, or choose one</label>
      <input
        id="table"
        type="file"
        accept={TABLES}
        onChange={({ currentTarget: input }) => {
          choose(input.files?.[0]);
          input.value = "";
        }}
      />
      <p class="hint">CSV, TSV, XLSX, JSON or JSON Lines, up to 100,000 rows and 50 MB. Rows need not have a label.</p>
      <details>
        <summary>Paste rows instead</summary>
        <textarea
          aria-label="Pasted rows"
          rows={6}
          placeholder={"quote,speaker\nI am not what I am.,Iago"}
          value={pasted}
          onInput={(event) => setPasted(event.currentTarget.value)}
        />
        <button type="button" disabled={!pasted.trim()} onClick={() => choose(new File([pasted], "Pasted quotes"))}>
          Preview
        </button>
      </details>
      {reading && <progress aria-label="Reading" />}
      <Problem error={unread} />
    </section>
  );
}
