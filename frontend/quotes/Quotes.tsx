/** Browsing, exporting and adding to a classifier's quotes. */
import { useState } from "preact/hooks";
import { linkTo, type Props } from "./calls";
import { LabelTools } from "./LabelTools";
import { QuoteList } from "./QuoteList";
import { AddQuotes, Uploads } from "./Uploads";

export function Quotes({ state }: Props) {
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState("");
  const [adding, setAdding] = useState(false);
  const filter: Record<string, string> = { search, ...Object.fromEntries(new URLSearchParams(shown)) };
  const option = (title: string, wanted: Record<string, string>) => {
    const value = String(new URLSearchParams(wanted));
    return (
      <option key={value} value={value}>
        {title}
      </option>
    );
  };
  return (
    <div class="column">
      <div class="row">
        <input
          type="search"
          class="grow"
          placeholder="Search"
          aria-label="Search the quotes"
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <select aria-label="Show" value={shown} onChange={(event) => setShown(event.currentTarget.value)}>
          {option("All quotes", {})}
          {option("Probably mislabelled", { suspect: "true" })}
          {option("Without a label", { label: "" })}
          {state.labels.map(([label]) => option(label, { label }))}
        </select>
        <a class="button" href={linkTo(state, "export")}>
          Export CSV
        </a>
        <a class="button" href={linkTo(state, "export?to=xlsx")}>
          Export XLSX
        </a>
        {state.editable && (
          <button type="button" onClick={() => setAdding(true)}>
            Add quotes
          </button>
        )}
      </div>
      <Uploads state={state} />
      {"suspect" in filter && (
        <p class="hint">
          A model that never saw these quotes gives them another label. The weaker the classifier, the more of these are
          its own mistakes.
        </p>
      )}
      {filter.label !== undefined && (
        <LabelTools
          key={`tools ${shown}`}
          state={state}
          label={filter.label}
          onDone={(label) => setShown(label ? String(new URLSearchParams({ label })) : "")}
        />
      )}
      <QuoteList key={shown} state={state} filter={filter} none="No quote matches." />
      {adding && <AddQuotes state={state} onClose={() => setAdding(false)} />}
    </div>
  );
}
