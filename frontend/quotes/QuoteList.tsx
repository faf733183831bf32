/** The quotes that match a filter, a page at a time. Editors relabel them in place. */
import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { excerpt, number } from "../shared/format";
import { Problem, useAction } from "../shared/useAction";
import { Awaited, type Props, pathOf, percent, useLoaded } from "./calls";
import type { Quote } from "./types";

const PAGE = 50;

export function QuoteList({ state, filter, none }: Props & { filter: Record<string, string>; none: string }) {
  const query = String(new URLSearchParams(filter));
  const [page, setPage] = useState({ query, offset: 0 });
  const offset = page.query === query ? page.offset : 0;
  const [found, unloaded] = useLoaded<{ total: number; quotes: Quote[] }>(
    pathOf(state.id, `quotes?${query}&offset=${offset}`),
    `${state.revision} ${state.report_of}`,
  );

  if (!found) return <Awaited error={unloaded} />;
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
          <Row key={`${quote.id} ${quote.label}`} state={state} quote={quote} suspect={Boolean(filter.suspect)} />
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
  const relabel = (label: string) =>
    run(async () => {
      await api("PUT", pathOf(state.id, "labels"), { quotes: [quote.id], label, was: quote.label });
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
          defaultValue={quote.label}
          onChange={(event) => relabel(event.currentTarget.value)}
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
      {problem}
    </li>
  );
}
