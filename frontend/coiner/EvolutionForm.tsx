import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { useAction } from "../shared/useAction";
import { Field, Select } from "./Field";
import { Missing, open, useLive } from "./hooks";
import { NoWords } from "./Lexicon";
import type { Evolution, Setting } from "./types";

const FIRST = 4;
const MOST = 8;

export function EvolutionForm({ project }: Setting) {
  const path = { project_id: project };
  const words = useLive(`coiner:${project}`, () =>
    api("GET /coiner/projects/{project_id}/lexicon", { path, query: { order: "votes" } }),
  );
  const [ticked, setTicked] = useState<string[] | null>(null);
  const { submit, busy, problem } = useAction();
  if (!words || words === "gone") return <Missing state={words} />;
  if (words.length < 2) return <NoWords project={project} needed="It takes two words to compete." />;

  const rivals = ticked ? words.filter((word) => ticked.includes(word.id)) : words.slice(0, FIRST);
  const ids = rivals.map((word) => word.id);
  const options = rivals.map((word) => [word.id, word.word]);
  const toggle = (id: string) => setTicked(ids.includes(id) ? ids.filter((each) => each !== id) : [...ids, id]);
  const start = submit(async (form) => {
    const body = {
      words: ids,
      network: form.get("network") as Evolution["game"]["network"],
      agents: Number(form.get("agents")),
      rounds: Number(form.get("rounds")),
      biased: form.has("biased"),
      committed: Number(form.get("committed")) / 100,
      championed: ids.indexOf(String(form.get("championed"))),
      established: form.get("established") ? ids.indexOf(String(form.get("established"))) : null,
      seed: form.get("seed") ? Number(form.get("seed")) : undefined,
    };
    open(await api("POST /coiner/projects/{project_id}/evolutions", { path, body }));
  });
  return (
    <form class="card stack" onSubmit={start} aria-busy={busy}>
      <fieldset class="fields rivals">
        <legend>Two to eight rivals</legend>
        {words.map(({ id, word }) => (
          <label key={id} class="choice">
            <input
              type="checkbox"
              checked={ids.includes(id)}
              disabled={ids.length === MOST && !ids.includes(id)}
              onChange={() => toggle(id)}
            />
            {word}
          </label>
        ))}
      </fieldset>
      <div class="fields">
        <Field label="Who talks to whom">
          <Select
            name="network"
            options={[
              ["complete", "Everyone"],
              ["small-world", "Small world"],
              ["scale-free", "Scale-free"],
            ]}
          />
        </Field>
        <Field label="Agents">
          <input type="number" name="agents" min={10} max={5000} defaultValue={500} required />
        </Field>
        <Field label="Most rounds">
          <input type="number" name="rounds" min={1} max={1000} defaultValue={300} required />
        </Field>
        <Field label="Seed">
          <input type="number" name="seed" min={0} max={2 ** 32 - 1} placeholder="random" />
        </Field>
        <Field label="Committed minority, %" hint="They never change their word">
          <input type="number" name="committed" min={0} max={50} step="any" defaultValue={0} />
        </Field>
        <Field label="The minority’s word">
          <Select name="championed" options={options} />
        </Field>
        <Field label="The others start with">
          <Select name="established" options={[["", "no word"], ...options]} />
        </Field>
      </div>
      <label class="choice">
        <input type="checkbox" name="biased" defaultChecked />A word is learnt in proportion to its guessability
      </label>
      <div>
        <button type="submit" class="primary" disabled={ids.length < 2}>
          Let them compete
        </button>
      </div>
      {problem}
    </form>
  );
}
