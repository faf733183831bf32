/** What is left: bits, length and time. */
import { useEffect, useState } from "preact/hooks";
import { serverNow } from "../shared/api";
import { bits, count, excerpt, number } from "../shared/format";
import { Term } from "../shared/Term";
import type { Entry, Props } from "./entry";
import { STEP_NAMES } from "./Text";

export function Meter({ entry, state }: Props) {
  const { rules, spent, tokens } = state;
  const held = state.draw?.hold ?? 0;
  const share = (part: number) => ({ width: `${(100 * part) / (rules.budget || 1)}%` });
  return (
    <aside class="card stack meter" aria-label="Budget">
      <p class="quiet">
        <output data-field="left">{number(Math.max(0, rules.budget - spent - held), 2)}</output> of{" "}
        <Term means="One bit is one choice between two equally likely things. Taking one draft of four costs 2 bits.">
          {bits(rules.budget)}
        </Term>{" "}
        left
      </p>
      <div class="bar" aria-hidden="true">
        <span class="spent" style={share(spent)} />
        <span class="held" style={share(held)} />
      </div>
      <p class="hint">
        {bits(spent)} spent{held > 0 && `, ${bits(held)} held for this draw`}.{" "}
        {count(Math.max(0, rules.token_cap - state.generated), "token")} left to draw.
      </p>
      {rules.phrase && <p>Reach “{rules.phrase}”.</p>}
      {!state.ended && (
        <p data-field="length">
          {tokens >= rules.length
            ? `The next sentence end ends the entry, or ${count(rules.hard_cap - tokens, "more token")} will.`
            : rules.hard_cap === rules.length
              ? `${count(rules.length - tokens, "more token")} will end the entry.`
              : rules.phrase
                ? `You have ${count(rules.length - tokens, "more token")} to reach it, and then the rest of that sentence.`
                : `${count(rules.length - tokens, "more token")} needed. Then the next sentence end ends the entry.`}
        </p>
      )}
      {state.closes_at && !state.barred && <Countdown until={state.closes_at} />}
      <Teammates entry={entry} />
      {state.steps.length > 0 && (
        <details>
          <summary>{count(state.steps.length, "move")} so far</summary>
          <ol class="moves">
            {state.steps.map((step, index) => (
              <li key={index}>
                {STEP_NAMES[step.kind]} <b>{bits(step.price)}</b> <span class="quiet">{excerpt(step.text, 30)}</span>
              </li>
            ))}
          </ol>
        </details>
      )}
    </aside>
  );
}

export function Teammates({ entry }: { entry: Entry }) {
  const others = entry.present.value.filter((name) => name !== entry.me);
  if (!others.length) return null;
  return (
    <p class="row">
      {others.map((name) => (
        <span key={name} class="tag accent">
          {name} is here
        </span>
      ))}
    </p>
  );
}

export function Countdown({ until }: { until: string }) {
  const [now, setNow] = useState(serverNow());
  useEffect(() => {
    const timer = setInterval(() => setNow(serverNow()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.floor((Date.parse(until) - now) / 1000));
  const when =
    seconds < 3600
      ? `in ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`
      : new Date(until).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return (
    <p role="timer" class={seconds < 60 ? "bad" : ""}>
      Writing closes {when}.
    </p>
  );
}
