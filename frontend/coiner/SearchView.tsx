/** One search: its candidates while it runs, then its cards. */
import { api } from "../shared/api";
import { isOpen, JobStatus } from "../shared/Job";
import { Term } from "../shared/Term";
import { useAction } from "../shared/useAction";
import { Card } from "./Card";
import { ControlFields, readControls } from "./ControlFields";
import { Missing, open, useLive } from "./hooks";
import type { Controls, Search, Setting, Word } from "./types";

export function SearchView({ id, editable, project, guest }: Setting & { id: string }) {
  const search = useLive(`coining:${id}`, () => api("GET /coiner/searches/{search_id}", { path: { search_id: id } }));
  if (!search || search === "gone") return <Missing state={search} />;
  const running = Boolean(search.job && isOpen(search.job));
  const rounds = [...new Set(search.words.map((word) => word.round))];
  return (
    <>
      <h1>{search.definition || "A picture"}</h1>
      {search.has_picture && (
        <img class="named" src={`/api/v1/coiner/searches/${id}/picture`} alt={search.definition} />
      )}
      {search.nearest.length > 0 && <p class="lede">The nearest existing words: {search.nearest.join(", ")}.</p>}
      <JobStatus job={search.job} doing="Coining" editable={editable} />
      {search.job?.state === "cancelled" && <p class="notice">This search was cancelled.</p>}
      {search.notice && <p class="notice">{search.notice}</p>}
      {running && !rounds.length && <Leaders leaders={search.leaders} />}
      {rounds.map((round) => (
        <section key={round}>
          {search.controls.rounds > 1 && <h2>Round {round}</h2>}
          {round > 1 && <p class="quiet">Now also without {search.bans[round - 2]?.join(", ")}.</p>}
          <div class="words">
            {search.words
              .filter((word) => word.round === round)
              .map((word) => (
                <Card key={word.id} word={word} editable={editable} pending={running}>
                  {editable && <Choices word={word} search={search} />}
                </Card>
              ))}
          </div>
        </section>
      ))}
      {editable && (!running || rounds.length > 0) && <Again search={search} project={project} guest={guest} />}
    </>
  );
}

async function coinAgain(search: Search, controls: Controls): Promise<void> {
  open(await api("POST /coiner/searches/{search_id}/again", { path: { search_id: search.id }, body: { controls } }));
}

function Leaders({ leaders }: Pick<Search, "leaders">) {
  return (
    <ol class="list leaders" aria-label="The best so far">
      {leaders.map(({ word, fit }) => (
        <li key={word}>
          <span class="title grow">{word}</span>
          <meter value={fit} aria-label={`Fit of ${word}`} />
          <Term means="The cosine between the word and the meaning, in the model that searches.">{fit.toFixed(2)}</Term>
        </li>
      ))}
    </ol>
  );
}

function Choices({ word, search }: { word: Word; search: Search }) {
  const { run, problem } = useAction();
  const keep = () =>
    run(() => api("PUT /coiner/words/{word_id}/kept", { path: { word_id: word.id }, body: { kept: !word.kept } }));
  const controls = { ...search.controls, like: word.word, seed: undefined, rounds: 1 };
  return (
    <>
      {word.kept && !word.removable ? (
        <span class="tag">Kept</span>
      ) : (
        <button type="button" aria-pressed={word.kept} onClick={keep}>
          {word.kept ? "Kept" : "Keep"}
        </button>
      )}
      {search.kind !== "words" && (
        <button type="button" class="plain" onClick={() => run(() => coinAgain(search, controls))}>
          More like this
        </button>
      )}
      {problem}
    </>
  );
}

function Again({ search, project, guest }: { search: Search; project: string; guest: boolean }) {
  const { submit, busy, problem } = useAction();
  const again = submit((form) => coinAgain(search, readControls(form)));
  const change = <a href={`/coiner/${project}/?from=${search.id}`}>Change the meaning</a>;
  if (search.kind === "words") return <p>{change}</p>;
  return (
    <form class="stack" onSubmit={again} aria-busy={busy}>
      <details>
        <summary>
          Controls ({search.space}, seed {search.controls.seed})
        </summary>
        <div class="fields">
          <ControlFields controls={search.controls} guest={guest} />
        </div>
      </details>
      <div class="row">
        <button type="submit">Coin again</button>
        {!search.has_picture && change}
      </div>
      {problem}
    </form>
  );
}
