/** The trained versions, and the settings of the next. */
import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { number } from "../shared/format";
import { useAction } from "../shared/useAction";
import { type Props, pathOf, percent } from "./calls";
import type { MethodName } from "./types";

export function Versions({ state }: Props) {
  const { problem, run, submit } = useAction();
  const pin = (version: number | null) => run(() => api("PUT", pathOf(state.id, "pin"), { version }));
  const remove = (version: number) =>
    confirm(`Delete version ${version} for good?`) && run(() => api("DELETE", pathOf(state.id, `versions/${version}`)));
  return (
    <div class="column">
      <p class="quiet">
        The newest version answers, unless you pin one. Pin it while a competition uses it as a judge.
      </p>
      <ul class="list">
        {state.versions.map(({ number: version, recipe, rows, accuracy, created_at }, at) => (
          <li key={version}>
            <strong>Version {version}</strong>
            {version === state.in_use && <span class="tag accent">in use</span>}
            <span class="quiet grow">
              {recipe.name}
              {recipe.k > 0 && `, K = ${recipe.k}`} · {number(rows)} quotes
              {accuracy !== null && ` · ${percent(accuracy, 1)} right`} ·{" "}
              {new Date(created_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}
            </span>
            <a class="button plain" href={`/api/v1/${pathOf(state.id, `versions/${version}`)}`}>
              Download
            </a>
            {state.editable && (
              <button type="button" class="plain" onClick={() => pin(version === state.pinned ? null : version)}>
                {version === state.pinned ? "Unpin" : "Pin"}
              </button>
            )}
            {state.editable && at > 0 && version !== state.in_use && (
              <button type="button" class="plain danger" onClick={() => remove(version)}>
                Delete
              </button>
            )}
          </li>
        ))}
      </ul>
      {problem}
      {state.editable && (
        <>
          <h2>Train a new version</h2>
          <MethodForm state={state} />
          <h2>Title</h2>
          <form
            class="row"
            onSubmit={submit((fields) => api("PATCH", pathOf(state.id), { title: fields.get("title") }))}
          >
            <input name="title" class="grow" required maxLength={100} aria-label="Title" defaultValue={state.title} />
            <button type="submit">Rename</button>
          </form>
        </>
      )}
    </div>
  );
}

function MethodForm({ state }: Props) {
  const models: Record<MethodName, string[]> = JSON.parse(document.getElementById("models")?.textContent ?? "");
  const [method, setMethod] = useState(state.method);
  const { busy, problem, submit } = useAction();
  const choice = (name: MethodName, title: string, hint: string) => (
    <label class="choice">
      <input
        type="radio"
        name="method"
        checked={method.name === name}
        onChange={() =>
          setMethod({ ...method, name, model: models[name].find((each) => each === "gpt2") ?? models[name][0] ?? "" })
        }
      />
      <span>
        {title} <span class="hint">{hint}</span>
      </span>
    </label>
  );
  return (
    <form class="card stack" aria-busy={busy} onSubmit={submit(() => api("PUT", pathOf(state.id, "method"), method))}>
      {choice("auto", "Automatic", "Sentence embeddings, word and letter n-grams, or both: whichever validates best.")}
      {choice("essay", "The essay’s method", "A language model’s hidden states, and a vote of the K nearest quotes.")}
      <div class="fields">
        <label class="field">
          Model
          <select value={method.model} onChange={(event) => setMethod({ ...method, model: event.currentTarget.value })}>
            {models[method.name].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        {method.name === "essay" && (
          <>
            <label class="field">
              Layer (−1 is the last)
              <input
                type="number"
                min={-1}
                required
                defaultValue={method.layer}
                onInput={(event) => setMethod({ ...method, layer: event.currentTarget.valueAsNumber })}
              />
            </label>
            <label class="field">
              Pooling
              <select
                value={method.pooling}
                onChange={(event) => setMethod({ ...method, pooling: event.currentTarget.value })}
              >
                <option value="mean">Mean of the tokens</option>
                <option value="last">Last token</option>
                <option value="first">First token</option>
              </select>
            </label>
          </>
        )}
      </div>
      <div class="row">
        <button type="submit" class="primary">
          Train
        </button>
      </div>
      {problem}
    </form>
  );
}
