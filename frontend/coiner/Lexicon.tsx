import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { useAction } from "../shared/useAction";
import { Card } from "./Card";
import { Missing, useLive } from "./hooks";
import type { Setting, Word } from "./types";

const PAGE = 60;
const ORDERS = ["word", "votes", "newest"] as const;

export function Lexicon({ project, editable, archived }: Setting) {
  const [query, setQuery] = useState(() => new URLSearchParams(location.search));
  const [shown, setShown] = useState(PAGE);
  const path = `coiner/projects/${project}/lexicon`;
  const wanted = { q: query.get("q") ?? "", order: ORDERS.find((each) => each === query.get("order")) };
  const read = () => api("GET /coiner/projects/{project_id}/lexicon", { path: { project_id: project }, query: wanted });
  const words = useLive(`coiner:${project}`, read, `${query}`);
  const change = (name: string, value: string) => {
    const next = new URLSearchParams(query);
    next.set(name, value);
    history.replaceState(null, "", `?${next}`);
    setQuery(next);
  };
  if (!words || words === "gone") return <Missing state={words} />;
  return (
    <>
      <div class="row">
        <input
          type="search"
          class="grow find"
          aria-label="Search the lexicon"
          placeholder="Search words, definitions and examples"
          value={query.get("q") ?? ""}
          onInput={(event) => change("q", event.currentTarget.value)}
        />
        <select
          aria-label="Order"
          value={query.get("order") ?? "word"}
          onChange={(event) => change("order", event.currentTarget.value)}
        >
          <option value="word">A to Z</option>
          <option value="votes">Most votes</option>
          <option value="newest">Newest</option>
        </select>
        <a class="button plain" href={`/api/v1/${path}.csv`}>
          CSV
        </a>
        <a class="button plain" href={`/api/v1/${path}.xlsx`}>
          XLSX
        </a>
        <a class="button plain" href={`/api/v1/${path}.json`}>
          JSON
        </a>
        <a class="button plain" href="print/">
          Print
        </a>
      </div>
      <div class="words">
        {words.slice(0, shown).map((word) => (
          <Card key={word.id} word={word} editable={editable}>
            <Votes word={word} open={!archived} />
          </Card>
        ))}
      </div>
      {words.length > shown && (
        <button type="button" onClick={() => setShown(shown + PAGE)}>
          Show more
        </button>
      )}
      {!words.length && (query.get("q") ? <p class="empty">No word matches.</p> : <NoWords project={project} />)}
    </>
  );
}

export function NoWords({ project, needed = "The lexicon is empty." }: { project: string; needed?: string }) {
  return (
    <p class="empty">
      {needed} <a href={`/coiner/${project}/`}>Coin some words</a> and keep the ones that you like.
    </p>
  );
}

function Votes({ word, open }: { word: Word; open: boolean }) {
  const { run, problem } = useAction();
  const path = { word_id: word.id };
  const ballot = (value: 1 | -1, label: string, sign: string) => (
    <button
      type="button"
      class="plain"
      aria-label={`Vote ${label} ${word.word}`}
      aria-pressed={word.vote === value}
      disabled={!open}
      onClick={() =>
        run(() => api("PUT /coiner/words/{word_id}/vote", { path, body: { value: word.vote === value ? 0 : value } }))
      }
    >
      {sign}
    </button>
  );
  const remove = () =>
    confirm(`Take “${word.word}” out of the lexicon?`) &&
    run(() => api("PUT /coiner/words/{word_id}/kept", { path, body: { kept: false } }));
  return (
    <>
      <span class="row grow">
        {ballot(1, "for", "▲")}
        <b class="score">{word.score}</b>
        {ballot(-1, "against", "▼")}
      </span>
      {word.removable && (
        <button type="button" class="plain danger" onClick={remove}>
          Remove
        </button>
      )}
      {problem}
    </>
  );
}
