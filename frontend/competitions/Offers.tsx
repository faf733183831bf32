/** The open draw: its drafts as they stream, teammates' votes, and the price of each way to settle it. */
import { useState } from "preact/hooks";
import { opening } from "../curation/spelling";
import { bits } from "../shared/format";
import type { Props } from "./entry";
import type { Choice, OpenDraw } from "./types";

export function Offers({ entry, state, draw }: Props & { draw: OpenDraw }) {
  const [ticked, setTicked] = useState(draw.likes[entry.me] ?? []);
  const waiting = draw.drawing || entry.busy.value || Boolean(state.barred);
  // The server prices the votes that it has saved, so its price is shown only when those match the ticked boxes.
  const saved = String(draw.likes[entry.me]) === String([...ticked].sort((a, b) => a - b));
  const together = saved ? draw.liked_prices[entry.me] : undefined;
  const decide = (action: Choice["action"], drafts: number[] = [], cut = 0) => entry.decide({ action, drafts, cut });
  const tick = (index: number) => {
    const now = ticked.includes(index) ? ticked.filter((each) => each !== index) : [...ticked, index];
    setTicked(now);
    entry.like(now);
  };
  return (
    <section class="stack" aria-label="Drafts" aria-busy={draw.drawing}>
      <ol class="offers">
        {draw.drafts.map((draft, index) => (
          <li key={index} class="card offer" data-growing={draw.drawing} data-chosen={ticked.includes(index)}>
            <p class="words">
              {draft.parts.map((part, cut) => (
                <span key={cut}>
                  {cut && part.trim() ? part : opening(part)}
                  {draw.declared.cuts > 0 && !draw.drawing && (
                    <button type="button" class="cut" disabled={waiting} onClick={() => decide("trim", [index], cut)}>
                      Keep to here · {bits(draft.price)}
                    </button>
                  )}
                </span>
              ))}
            </p>
            <p class="row">
              {draft.ends_entry && <span class="tag">ends the entry</span>}
              {draft.copies.length > 1 && <span class="tag">one of {draft.copies.length} alike</span>}
              {Object.entries(draw.likes).map(
                ([name, liked]) =>
                  name !== entry.me &&
                  liked.includes(index) && (
                    <span key={name} class="tag accent">
                      {name} votes for it
                    </span>
                  ),
              )}
            </p>
            <div class="row">
              <label class="choice grow">
                <input type="checkbox" checked={ticked.includes(index)} onChange={() => tick(index)} />
                Vote
              </label>
              {!draw.declared.cuts && (
                <button type="button" disabled={waiting} onClick={() => decide("accept", [index])}>
                  Take · {bits(draft.price)}
                </button>
              )}
            </div>
          </li>
        ))}
      </ol>
      <div class="row">
        {!draw.declared.cuts && ticked.length > 1 && (
          <button
            type="button"
            class="primary"
            disabled={waiting || together === undefined}
            onClick={() => decide("accept", ticked)}
          >
            Accept any of these {ticked.length} · {together === undefined ? "…" : bits(together)}
          </button>
        )}
        {draw.declared.may_pass && (
          <button type="button" disabled={waiting} onClick={() => decide("pass")}>
            Pass · {bits(draw.hold)}
          </button>
        )}
        {draw.drawing && <progress aria-label="Drawing" />}
        {!draw.declared.cuts && draw.drafts.length > 1 && (
          <span class="hint">Vote for several to accept them together. It costs less, and the dice pick one.</span>
        )}
      </div>
    </section>
  );
}
