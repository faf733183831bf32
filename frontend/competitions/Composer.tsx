/** Typing, with its price and the model's likeliest next tokens. */
import { useRef } from "preact/hooks";
import { spelled } from "../curation/spelling";
import { bits, number } from "../shared/format";
import type { Props } from "./entry";
import { useQuote } from "./quotes";

export function Composer({ entry, state }: Props) {
  const typed = entry.typed.value;
  const box = useRef<HTMLTextAreaElement>(null);
  const { quote, latest, error } = useQuote(state, typed, (text, signal) => entry.quoteText(text, signal));
  const ready = quote?.text && !quote.obstacle && !entry.busy.value;
  const before = state.prompt + state.steps.map((step) => step.text).join("") + state.trailing;
  const type = (text: string) => {
    entry.typed.value = text;
    box.current?.focus();
  };
  const submit = async (event: Event) => {
    event.preventDefault();
    if (ready && (await entry.write(typed))) entry.typed.value = "";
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
        {latest?.suggestions.map((each) => (
          <li key={each.token}>
            <button type="button" disabled={!quote} onClick={() => type(each.text)}>
              {spelled(each.token).trim()} <b>{number(each.bits)}</b>
            </button>
          </li>
        ))}
      </ul>
      {(error || quote?.obstacle) && <p class="hint bad">{error || quote?.obstacle}</p>}
      {quote?.ends_entry && <p class="hint">The entry would end after “…{quote.text.slice(-30).trim()}”.</p>}
      <div>
        <button type="submit" class="primary" disabled={!ready}>
          Write{typed.trim() && !error && ` · ${quote ? bits(quote.price) : "…"}`}
        </button>
      </div>
    </form>
  );
}
