/** Typing, with its price and the model's likeliest next tokens. */
import { useEffect, useRef, useState } from "preact/hooks";
import { spelled } from "../curation/spelling";
import { messageOf } from "../shared/api";
import { bits, number } from "../shared/format";
import { affords, type Props } from "./entry";
import type { Quote } from "./types";

const PAUSE_MS = 150;

export function Composer({ entry, state }: Props) {
  const typed = entry.typed.value;
  const box = useRef<HTMLTextAreaElement>(null);
  const [answer, setAnswer] = useState<{ typed: string; quote?: Quote; error?: string } | null>(null);
  useEffect(() => {
    const stop = new AbortController();
    const ask = () =>
      entry.quote(typed, stop.signal).then(
        (quote) => setAnswer({ typed, quote }),
        (error) => stop.signal.aborted || setAnswer({ typed, error: messageOf(error) }),
      );
    const timer = setTimeout(ask, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [typed, state.move]);

  // Nothing can be bought at a price that was for other text.
  const quote = answer?.typed === typed && answer.quote?.move === state.move ? answer.quote : null;
  const ready = quote?.text && affords(state, quote.price) && !entry.busy.value;
  const before = state.prompt + state.steps.map((step) => step.text).join("") + state.trailing;
  const type = (text: string) => {
    entry.typed.value = text;
    box.current?.focus();
  };
  const submit = async (event: Event) => {
    event.preventDefault();
    if (ready && (await entry.move("write", { text: typed }))) entry.typed.value = "";
  };
  return (
    <form class="card stack" onSubmit={submit} aria-label="Write">
      <h2>Write</h2>
      <textarea
        ref={box}
        class="prose"
        rows={2}
        maxLength={4000}
        aria-label="Text to add"
        placeholder="Likely words cost little."
        value={typed}
        onInput={({ currentTarget: { value } }) => {
          // A first letter starts a new word. Deleting the space joins it to the last.
          type(!typed && /^[\p{L}\p{N}]/u.test(value) && /\S$/.test(before) ? ` ${value}` : value);
        }}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event)}
      />
      <ul class="suggestions grow" aria-label="Autocomplete" aria-busy={!quote}>
        {answer?.quote?.suggestions.map((each) => (
          <li key={each.token}>
            <button type="button" disabled={!quote} onClick={() => type(each.text)}>
              {spelled(each.token).trim()} <b>{number(each.bits)}</b>
            </button>
          </li>
        ))}
      </ul>
      {answer?.error && <p class="hint bad">{answer.error}</p>}
      {quote && !affords(state, quote.price) && <p class="hint bad">That is more than you have left.</p>}
      {quote?.ends_entry && <p class="hint">The entry would end after “…{quote.text.slice(-30).trim()}”.</p>}
      <div>
        <button type="submit" class="primary" disabled={!ready}>
          Write{typed.trim() && ` · ${quote ? bits(quote.price) : "…"}`}
        </button>
      </div>
    </form>
  );
}
