/** What can be done with the quotes that are selected on the map. */
import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { count } from "../shared/format";
import { useAction } from "../shared/useAction";
import { type Props, pathOf } from "./calls";
import type { Point } from "./types";

export function Selected({ state, points, onDone }: Props & { points: Point[]; onDone(): void }) {
  const [last, setLast] = useState<{ before: Point[]; label: string } | null>(null);
  const { busy, problem, run, submit } = useAction();
  const put = (some: Point[], label: unknown, was?: string) =>
    api<{ label: string }>("PUT", pathOf(state.id, "labels"), { quotes: some.map(({ id }) => id), label, was });
  const relabel = async (fields: FormData) => {
    setLast({ before: points, ...(await put(points, fields.get("label"))) });
    onDone();
  };
  const undo = async ({ before, label }: NonNullable<typeof last>) => {
    for (const former of new Set(before.map((point) => point.label))) {
      const theirs = before.filter((point) => point.label === former);
      await put(theirs, former, label);
    }
    setLast(null);
  };
  return (
    <>
      {points.length > 0 && (
        <div class="row">
          <strong>{count(points.length, "quote")}</strong>
          {state.editable && (
            <form class="row" aria-busy={busy} onSubmit={submit(relabel)}>
              <input name="label" list="labels" required placeholder="New label" aria-label="New label" />
              <button type="submit">Relabel</button>
            </form>
          )}
          <form method="post" action={`/quotes/classifiers/${state.id}/export/`}>
            <input
              type="hidden"
              name="csrfmiddlewaretoken"
              value={document.querySelector<HTMLMetaElement>("meta[name=csrf-token]")?.content}
            />
            <input type="hidden" name="quotes" value={points.map(({ id }) => id).join(" ")} />
            <button type="submit">Export</button>
          </form>
        </div>
      )}
      {last && (
        <p class="row quiet" role="status">
          You labelled {count(last.before.length, "quote")} {last.label}.
          <button type="button" class="plain" disabled={busy} onClick={() => run(() => undo(last))}>
            Undo
          </button>
        </p>
      )}
      {problem}
    </>
  );
}
