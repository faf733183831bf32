/** The trained versions, and the settings of the next. */
import { useState } from "preact/hooks";
import { ApiError, api } from "../shared/api";
import { number } from "../shared/format";
import { useAction } from "../shared/useAction";
import { linkTo, type Props, pathOf, percent } from "./calls";
import type { MethodName } from "./types";

export function Versions({ state }: Props) {
  const { problem, run } = useAction();
  const pin = (version: number | null) =>
    run(() => api("PUT /quotes/classifiers/{classifier_id}/pin", { path: pathOf(state), body: { version } }));
  const remove = (version: number) =>
    confirm(`Delete version ${version} for good?`) &&
    run(() =>
      api("DELETE /quotes/classifiers/{classifier_id}/versions/{number}", {
        path: { ...pathOf(state), number: version },
      }),
    );
  return (
    <div class="column">
      <p class="quiet">
        The newest version answers, unless you pin one. A competition’s round keeps the version that it opened with.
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
            <a class="button plain" href={linkTo(state, `versions/${version}`)}>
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
          <TitleForm state={state} />
        </>
      )}
    </div>
  );
}

/**
 * A form's value, which follows the server's until it is edited. `save` sends the revision that the edit began on.
 * If that is refused as stale, the edit is kept, and saving again replaces the newer value.
 */
function useEdit<T>(theirs: T, revision: string | null) {
  const [edit, setEdit] = useState<{ value: T; revision: string | null } | null>(null);
  const value = edit?.value ?? theirs;
  const save = async (send: (value: T, revision: string | null) => Promise<unknown>, described: string) => {
    try {
      await send(value, edit?.revision ?? revision);
      setEdit(null);
    } catch (failure) {
      if (!(failure instanceof ApiError && failure.status === 409)) throw failure;
      setEdit({ value, revision });
      throw new Error(`${failure.message} It is now ${described}.`);
    }
  };
  return { value, save, change: (value: T) => setEdit({ value, revision: edit?.revision ?? revision }) };
}

function TitleForm({ state }: Props) {
  const { problem, submit } = useAction();
  const { value, change, save } = useEdit(state.title, state.title_revision);
  const send = (title: string, revision: string | null) =>
    api("PATCH /quotes/classifiers/{classifier_id}", { path: pathOf(state), body: { title, revision } });
  return (
    <form class="row" onSubmit={submit(() => save(send, `“${state.title}”`))}>
      <input
        name="title"
        class="grow"
        required
        maxLength={100}
        aria-label="Title"
        value={value}
        onInput={(event) => change(event.currentTarget.value)}
      />
      <button type="submit">Rename</button>
      {problem}
    </form>
  );
}

function MethodForm({ state }: Props) {
  const models: Record<MethodName, string[]> = JSON.parse(document.getElementById("models")?.textContent ?? "");
  const { value: method, change: setMethod, save } = useEdit(state.method, state.method.revision);
  const send = (chosen: typeof method, revision: string | null) =>
    api("PUT /quotes/classifiers/{classifier_id}/method", { path: pathOf(state), body: { ...chosen, revision } });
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
    <form class="card stack" aria-busy={busy} onSubmit={submit(() => save(send, `${state.method.model}`))}>
      {choice("auto", "Automatic", "Sentence embeddings, word and letter n-grams, or both: whichever validates best.")}
      {choice("essay", "The essay’s method", "A language model’s hidden states, and a vote of the K nearest quotes.")}
      <div class="fields">
        <label class="field">
          Model
          <select
            value={method.model ?? ""}
            onChange={(event) => setMethod({ ...method, model: event.currentTarget.value })}
          >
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
                onChange={(event) =>
                  setMethod({ ...method, pooling: event.currentTarget.value as typeof method.pooling })
                }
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
