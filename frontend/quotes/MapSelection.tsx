/** What can be done with the quotes that are selected on the map. */
import { useState } from "preact/hooks";
import { count } from "../shared/format";
import { useAction } from "../shared/useAction";
import { type Props, setLabels } from "./calls";
import type { Point } from "./types";

export function MapSelection({ state, points, onDone }: Props & { points: Point[]; onDone(): void }) {
  const [last, setLast] = useState<{ before: Point[]; label: string } | null>(null);
  const { busy, problem, run, submit } = useAction();
  const byLabel = (some: Point[]) =>
    [...new Set(some.map(({ label }) => label))].map((label) => ({
      label,
      quotes: some.filter((point) => point.label === label).map(({ id }) => id),
    }));
  const relabel = async (fields: FormData) => {
    const label = String(fields.get("label"));
    for (const { quotes, label: was } of byLabel(points))
      setLast({ before: points, ...(await setLabels(state, { quotes, label, was, create: true })) });
    onDone();
  };
  const undo = async ({ before, label: was }: NonNullable<typeof last>) => {
    for (const group of byLabel(before)) await setLabels(state, { ...group, was });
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
          <form class="row" method="post" action={`/quotes/classifiers/${state.id}/export/`}>
            <input
              type="hidden"
              name="csrfmiddlewaretoken"
              value={document.querySelector<HTMLMetaElement>("meta[name=csrf-token]")?.content}
            />
            <input type="hidden" name="quotes" value={points.map(({ id }) => id).join(" ")} />
            <button type="submit">Export CSV</button>
            <button type="submit" name="to" value="xlsx">
              Export XLSX
            </button>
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
