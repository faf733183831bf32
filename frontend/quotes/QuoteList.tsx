/** The quotes that match a filter, a page at a time. Editors relabel them in place. */
import { useEffect, useState } from "preact/hooks";
import { api } from "../shared/api";
import { excerpt, number } from "../shared/format";
import { Problem, useAction } from "../shared/useAction";
import { Loading, type Props, pathOf, percent, setLabels, useLoaded } from "./calls";
import type { Quote } from "./types";

const PAGE = 50;

export function QuoteList({ state, filter, none }: Props & { filter: Record<string, string>; none: string }) {
  const query = String(new URLSearchParams(filter));
  const [page, setPage] = useState({ query, offset: 0 });
  const offset = page.query === query ? page.offset : 0;
  const [found, unloaded] = useLoaded(
    (signal) =>
      api("GET /quotes/classifiers/{classifier_id}/quotes", {
        path: pathOf(state),
        query: { ...filter, offset },
        signal,
      }),
    `${query} ${offset} ${state.revision} ${state.report_of}`,
  );

  if (!found) return <Loading error={unloaded} />;
  if (!found.total) return <p class="quiet">{none}</p>;
  const turn = (title: string, to: number) => (
    <button type="button" disabled={to < 0 || to >= found.total} onClick={() => setPage({ query, offset: to })}>
      {title}
    </button>
  );
  return (
    <>
      <Problem error={unloaded} />
      <ul class="list">
        {found.quotes.map((quote) => (
          <Row key={quote.id} state={state} quote={quote} suspect={Boolean(filter.suspect)} />
        ))}
      </ul>
      {(found.total > PAGE || offset > 0) && (
        <div class="row">
          {turn("Previous", offset - PAGE)}
          {turn("Next", offset + PAGE)}
          <span class="quiet">
            {number(offset + 1)} to {number(offset + found.quotes.length)} of {number(found.total)}
          </span>
        </div>
      )}
    </>
  );
}

function Row({ state, quote, suspect }: Props & { quote: Quote; suspect: boolean }) {
  const [settled, setSettled] = useState(false);
  const { run, problem } = useAction();
  /** What is being typed, and the label that the quote had then. A teammate's change leaves it alone. */
  const [edit, setEdit] = useState<{ text: string; was: string } | null>(null);
  useEffect(() => setEdit((known) => (known?.was === known?.text ? null : known)), [quote]);
  const remove = () =>
    confirm(`Delete “${excerpt(quote.text, 60)}” for good?`) &&
    run(() =>
      api("DELETE /quotes/classifiers/{classifier_id}/quotes/{quote_id}", {
        path: { ...pathOf(state), quote_id: quote.id },
      }),
    );
  const relabel = (label: string, create = false) =>
    run(async () => {
      const was = edit?.was ?? quote.label;
      setEdit(null);
      const saved = await setLabels(state, { quotes: [quote.id], label, was, create });
      setEdit({ text: saved.label, was: saved.label });
      setSettled(suspect);
    });
  if (settled) return null;
  return (
    <li>
      <span class="quoted grow">{excerpt(quote.text, 400)}</span>
      {quote.labelled_by && <span class="quiet">by {quote.labelled_by}</span>}
      {suspect && (
        <span class="quiet">
          {percent(quote.confidence)} {quote.guess}
        </span>
      )}
      {state.editable ? (
        <input
          list="labels"
          size={14}
          placeholder="No label"
          aria-label={`Label of “${excerpt(quote.text, 40)}”`}
          value={edit?.text ?? quote.label}
          onInput={(event) => setEdit({ text: event.currentTarget.value, was: edit?.was ?? quote.label })}
          onChange={(event) => relabel(event.currentTarget.value, true)}
        />
      ) : (
        <span class="tag">{quote.label || "No label"}</span>
      )}
      {suspect && state.editable && (
        <span class="row">
          <button type="button" class="plain" onClick={() => relabel(quote.guess ?? "")}>
            Accept the guess
          </button>
          <button type="button" class="plain" onClick={() => relabel(quote.label)}>
            Keep
          </button>
        </span>
      )}
      {state.removable && (
        <button type="button" class="plain danger" aria-label={`Delete “${excerpt(quote.text, 40)}”`} onClick={remove}>
          Delete
        </button>
      )}
      {problem}
    </li>
  );
}
