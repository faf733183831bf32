/** The form for a new tournament, with its price. */
import { useEffect, useRef, useState } from "preact/hooks";
import { api, messageOf } from "../shared/api";
import { number } from "../shared/format";
import type { Body, Schema } from "../shared/schema";
import { useAction } from "../shared/useAction";
import { dollars } from "./labels";
import { CapFields, NumberField, numbersOf } from "./NumberField";

type Agent = Schema<"arena.AgentOut">;

const ESTIMATE_MS = 250;

function bodyOf(form: HTMLFormElement): Body<"POST /arena/projects/{project_id}/tournaments"> {
  const data = new FormData(form);
  const { rounds, trials, ...numbers } = numbersOf(form);
  const revises = data.get("revises") === "instructions" ? "instructions" : "examples";
  const loop = rounds && trials ? ({ rounds, trials, revises } as const) : null;
  return {
    title: String(data.get("title")),
    agents: data.getAll("agents").map(String),
    judge: String(data.get("judge")) || null,
    plan: { ...numbers, self_querying: data.has("self_querying"), play_all: data.has("play_all"), loop },
  };
}

export function Setup({ project }: { project: string }) {
  const path = { project_id: project };
  const form = useRef<HTMLFormElement>(null);
  const [agents, setAgents] = useState<Agent[] | null>(null);
  const [loop, setLoop] = useState(false);
  const [edits, setEdits] = useState(0);
  const [price, setPrice] = useState("");
  const { run, busy, problem } = useAction();
  const load = () => api("GET /arena/projects/{project_id}/agents", { path }).then(setAgents);
  const addReadyMade = () => api("POST /arena/projects/{project_id}/agents/ready-made", { path }).then(setAgents);
  useEffect(() => void run(load), []);
  useEffect(() => {
    const stale = new AbortController();
    const timer = setTimeout(async () => {
      if (!form.current?.checkValidity()) return setPrice("");
      const options = { path, body: bodyOf(form.current), signal: stale.signal };
      const text = await api("POST /arena/projects/{project_id}/estimate", options).then(
        ({ pairs, trials, tokens, cost }) =>
          `${pairs} pairs with the control’s. At most ${number(trials)} trials and about ${number(tokens)} tokens, ${cost ? `for up to ${dollars(cost)}` : "at no cost"}.`,
        messageOf,
      );
      if (!stale.signal.aborted) setPrice(text);
    }, ESTIMATE_MS);
    return () => {
      clearTimeout(timer);
      stale.abort();
    };
  }, [agents, loop, edits]);

  if (!agents) return problem || <p class="quiet">Finding the agents…</p>;
  if (!agents.length) {
    return (
      <div class="empty">
        <p>There are no agents here yet.</p>
        <button type="button" onClick={() => run(addReadyMade)}>
          Add three small models
        </button>
        {problem}
      </div>
    );
  }
  const start = (event: Event) => {
    event.preventDefault();
    const body = bodyOf(form.current as HTMLFormElement);
    run(async () => location.assign((await api("POST /arena/projects/{project_id}/tournaments", { path, body })).url));
  };
  return (
    <form ref={form} class="stack" onSubmit={start} onInput={() => setEdits(edits + 1)} aria-busy={busy}>
      <div class="row">
        <button type="button" aria-pressed={!loop} onClick={() => setLoop(false)}>
          Everyone against everyone
        </button>
        <button type="button" aria-pressed={loop} onClick={() => setLoop(true)}>
          A closed loop
        </button>
      </div>
      {loop ? <LoopFields agents={agents} /> : <Everyone agents={agents} />}
      <details>
        <summary>Advanced: the rules, and when to stop</summary>
        <div class="stack">
          <div class="fields">
            <NumberField
              label="Epsilon"
              name="epsilon"
              initial={0.1}
              min={0.01}
              max={0.45}
              fractional
              hint="The edge over chance that a judge is allowed."
            />
            <NumberField
              label="Alpha"
              name="alpha"
              initial={0.05}
              min={0.000001}
              max={0.25}
              fractional
              hint="The risk of any wrong decision."
            />
            <NumberField label="Turns" name="turns" initial={1} min={1} max={10} />
            <NumberField label="Tokens a message" name="reply_tokens" initial={40} min={4} max={2000} />
          </div>
          <div class="fields">
            <AgentField label="Fixed judge" name="judge" agents={agents} none="none: each target judges" />
            <NumberField
              label="Querying phase"
              name="interviews"
              initial={0}
              min={0}
              max={5}
              hint="Questions that the imitator first puts to a fresh target."
            />
          </div>
          <label class="choice">
            <input type="checkbox" name="self_querying" /> Self-querying: the judge may consult a fresh copy of itself
          </label>
          <h2>When to stop</h2>
          <CapFields caps={{ max_trials: 200 }} />
          {!loop && (
            <label class="choice">
              <input type="checkbox" name="play_all" /> Go on past a pair’s decision, so that its rates are unbiased
            </label>
          )}
        </div>
      </details>
      <div class="field">
        <label for="title">Title</label>
        <input id="title" name="title" maxLength={100} placeholder="Optional" />
      </div>
      <div class="row">
        <button type="submit" class="primary">
          Start
        </button>
        <span class="quiet grow" role="status">
          {price}
        </span>
      </div>
      {problem}
    </form>
  );
}

function Everyone({ agents }: { agents: Agent[] }) {
  return (
    <fieldset>
      <legend>Agents</legend>
      {agents.map((agent, index) => (
        <label key={agent.id} class="choice">
          <input type="checkbox" name="agents" value={agent.id} defaultChecked={index < 4} />
          {agent.latest.label} <span class="hint">judges by {agent.latest.spec.judging}</span>
        </label>
      ))}
    </fieldset>
  );
}

function LoopFields({ agents }: { agents: Agent[] }) {
  return (
    <>
      <p class="hint">After each round the imitator learns from the trials it lost, and becomes a new version.</p>
      <div class="fields">
        <AgentField label="Imitator" name="agents" agents={agents} chosen={0} />
        <AgentField label="Target" name="agents" agents={agents} chosen={1} />
        <div class="field">
          <label for="revises">It revises</label>
          <select id="revises" name="revises">
            <option value="examples">its examples</option>
            <option value="instructions">its instructions</option>
          </select>
        </div>
      </div>
      <div class="fields">
        <NumberField label="Rounds" name="rounds" initial={4} min={2} max={20} />
        <NumberField label="Trials a round" name="trials" initial={48} min={4} max={1000} />
      </div>
    </>
  );
}

function AgentField(props: { label: string; name: string; agents: Agent[]; chosen?: number; none?: string }) {
  const [value, setValue] = useState(props.agents[props.chosen ?? -1]?.id ?? "");
  const id = props.label.replace(" ", "-");
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      <select id={id} name={props.name} value={value} onInput={(event) => setValue(event.currentTarget.value)}>
        {props.none && <option value="">{props.none}</option>}
        {props.agents.map((agent) => (
          <option key={agent.id} value={agent.id}>
            {agent.latest.label}
          </option>
        ))}
      </select>
    </div>
  );
}
