/** One game, from any seat. It needs only the game's path in the API and its topic, so any page can hold it. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../shared/api";
import { Copy } from "../shared/Copy";
import { JobStatus, useJob } from "../shared/Job";
import { refreshOn } from "../shared/live";
import { useAction } from "../shared/useAction";
import { Reveal } from "./Reveal";
import { Talk } from "./Talk";
import type { Sight } from "./types";
import "./talk.css";

const LONGEST_MESSAGE = 500;

interface Props {
  path: string;
  topic: string;
  /** Shown after the reveal. */
  children?: ComponentChildren;
}

function briefing({ seat, target, imitator, turns }: Sight): string {
  const limit = `${turns} message${turns > 1 ? "s" : ""}`;
  if (seat === "judge") {
    return `You are the judge. At even odds you will hear ${target}, or an imitator: ${imitator}. You speak first, and can send up to ${limit}.`;
  }
  if (seat === "twin")
    return "You are the twin. Just answer as yourself. A coin has decided whether the judge reads you or the imitator.";
  if (seat === "imitator")
    return `You are the imitator. Pretend to be ${target}, and answer as it would. It can send up to ${limit}.`;
  return `${imitator} imitates ${target}. What is said stays hidden from onlookers until the end.`;
}

export function Game({ path, topic, children }: Props) {
  const [sight, setSight] = useState<Sight | null>(null);
  const [denied, setDenied] = useState(false);
  const { run, busy, problem } = useAction();
  const show = (fresh: Sight) => setSight((known) => (known && known.now > fresh.now ? known : fresh));
  useEffect(
    () =>
      refreshOn(
        topic,
        async () => show(await api("GET", path)),
        100,
        () => setDenied(true),
      ),
    [path],
  );
  const preparation = useJob(sight?.preparation ?? null);
  if (denied) return <p class="notice error">This game is no longer shared with you.</p>;
  if (!sight) return <p class="quiet">Opening the game…</p>;
  if (sight.reveal) {
    return (
      <div class="stack">
        <Reveal sight={sight} reveal={sight.reveal} />
        <div>{children}</div>
      </div>
    );
  }
  const act = (verb: string, body = {}) => api<Sight>("POST", `${path}/${verb}`, body).then(show);
  const button = (label: string, verb: string, body = {}, kind = "") => (
    <button type="button" class={kind} disabled={busy} onClick={() => run(() => act(verb, body))}>
      {label}
    </button>
  );
  const { seat, state, free_seat: free } = sight;
  const leave = () =>
    (state !== "playing" || confirm("Leave this game? It counts as unfinished.")) && run(() => act("leave"));
  const waitingFor = seat === "judge" ? "Waiting for the witness. Its reply arrives whole." : "Waiting for the judge.";
  return (
    <div class="stack">
      <p class="lede">{briefing(sight)}</p>
      {state === "waiting" && <JobStatus job={preparation} doing="Getting the models ready" />}
      {free && seat && (
        <div class="card stack">
          <p role="status">Waiting for a {free}. Keep this page open, and send its link to someone in the project.</p>
          <Copy value={new URL(sight.url, location.href).href} label="The game’s link" />
        </div>
      )}
      {free && !seat && <div>{button(`Join as the ${free}`, "join", {}, "primary")}</div>}
      <div role="log" aria-label="The conversation">
        <Talk lines={sight.lines} names={seat === "judge" ? { question: "You" } : { reply: "You" }} />
      </div>
      {sight.may_say && (
        <Composer
          key={sight.lines.length}
          placeholder={seat === "judge" ? "Ask a question" : "Write your answer"}
          busy={busy}
          onSend={(text) => run(() => act("messages", { text }))}
        />
      )}
      {seat && state === "playing" && !sight.may_say && !sight.may_guess && (
        <p class="quiet" role="status">
          {waitingFor}
        </p>
      )}
      {sight.may_guess && (
        <fieldset class="card row">
          <legend class="unseen">Your verdict</legend>
          <strong class="grow">{sight.may_say ? "Ask again, or decide:" : "Who was it?"}</strong>
          {button(`It is ${sight.target}`, "guess", { arm: "self" })}
          {button("It is the imitator", "guess", { arm: "imitator" })}
        </fieldset>
      )}
      {problem}
      {seat && (
        <div class="row">
          <Countdown sight={sight} />
          <button type="button" class="plain danger" disabled={busy} onClick={leave}>
            Leave
          </button>
        </div>
      )}
    </div>
  );
}

function Composer({ placeholder, busy, onSend }: { placeholder: string; busy: boolean; onSend(text: string): void }) {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  const send = (event: Event) => {
    event.preventDefault();
    onSend(field.current?.value ?? "");
  };
  return (
    <form class="row" onSubmit={send} aria-busy={busy}>
      <input
        ref={field}
        class="grow"
        aria-label="Your message"
        placeholder={placeholder}
        required
        maxLength={LONGEST_MESSAGE}
        autocomplete="off"
      />
      <button type="submit" class="primary">
        Send
      </button>
    </form>
  );
}

/** It counts from the server's clock, since the viewer's may be wrong. */
function Countdown({ sight }: { sight: Sight }) {
  const [left, setLeft] = useState(0);
  useEffect(() => {
    const end = Date.now() + Date.parse(sight.deadline) - Date.parse(sight.now);
    const tick = () => setLeft(Math.max(0, Math.round((end - Date.now()) / 1000)));
    const timer = setInterval(tick, 500);
    tick();
    return () => clearInterval(timer);
  }, [sight]);
  return (
    <span class={`grow ${left < 20 ? "bad" : "quiet"}`} role="timer">
      {Math.floor(left / 60)}:{String(left % 60).padStart(2, "0")} left{" "}
      {sight.state === "playing" ? "for this move" : "to begin"}
    </span>
  );
}
