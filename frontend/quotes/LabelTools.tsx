/** Renaming, merging or removing all the quotes with one label. */
import { ApiError, api } from "../shared/api";
import { count } from "../shared/format";
import { useAction } from "../shared/useAction";
import { type Props, pathOf } from "./calls";

/** `label` is blank for the unlabelled. `onDone` is given the label that they have now, if they remain. */
export function LabelTools({ state, label, onDone }: Props & { label: string; onDone(label?: string): void }) {
  const { busy, problem, run, submit } = useAction();
  const rows = label ? state.labels.find(([name]) => name === label)?.[1] : state.unlabelled;
  if (!state.editable || !rows) return null;
  const quotes = count(rows, "quote");
  const rename = async (fields: FormData) => {
    const to = String(fields.get("to")).trim();
    const send = (merge: boolean) =>
      api("POST /quotes/classifiers/{classifier_id}/labels/rename", {
        path: pathOf(state),
        body: { label, to, merge },
      });
    try {
      onDone((await send(false)).label);
    } catch (failure) {
      // The server knows which names are the same label, and answers 409 with the question to ask.
      if (!(failure instanceof ApiError && failure.status === 409)) throw failure;
      if (confirm(`${failure.message} Merge them?`)) onDone((await send(true)).label);
    }
  };
  const remove = async () => {
    if (!confirm(`Delete ${quotes} ${label ? `labelled “${label}”` : "without a label"} for good?`)) return;
    await api("POST /quotes/classifiers/{classifier_id}/labels/remove", { path: pathOf(state), body: { label } });
    onDone();
  };
  return (
    <form class="row spaced" aria-busy={busy} onSubmit={submit(rename)}>
      {label && (
        <>
          <input name="to" list="labels" required placeholder="Another name" aria-label={`Another name for ${label}`} />
          <button type="submit">Rename or merge</button>
        </>
      )}
      {state.removable && (
        <button type="button" class="plain danger" onClick={() => run(remove)}>
          Delete {quotes}
        </button>
      )}
      {problem}
    </form>
  );
}
