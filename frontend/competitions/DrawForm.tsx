/** Declaring a draw, with its price shown first. */
import { bits } from "../shared/format";
import { Term } from "../shared/Term";
import type { Props } from "./entry";
import { useQuote } from "./quotes";
import type { Declaration } from "./types";

interface FormProps extends Props {
  wanted: Declaration;
  onChange(wanted: Declaration): void;
}

export function DrawForm({ entry, state, wanted, onChange }: FormProps) {
  const { moves } = state.rules;
  const { quote, latest, error } = useQuote(state, wanted, (draw, signal) => entry.quoteDraw(draw, signal));
  const [price, obstacle] = [quote?.price ?? null, error || quote?.obstacle];
  const label = price ? `${wanted.cuts ? "" : "up to "}${bits(price)}` : "free";
  const field = (name: "drafts" | "length" | "cuts", label: string, min: number, max: number) => (
    <label class="field">
      {label}
      <input
        type="number"
        required
        min={min}
        max={max}
        defaultValue={wanted[name]}
        onInput={(event) => onChange({ ...wanted, [name]: Number(event.currentTarget.value) })}
      />
    </label>
  );
  const submit = (event: Event) => {
    event.preventDefault();
    if (price !== null) entry.draw(wanted);
  };
  return (
    <form class="card stack" onSubmit={submit} aria-label="Draw">
      <h2>Draw</h2>
      <div class="declaration">
        {field("drafts", "Drafts", 1, 16)}
        {field("length", "Tokens each", 1, 256)}
        {moves.includes("trim") && field("cuts", "Cut points", 0, 4)}
      </div>
      {moves.includes("pass") && (
        <label class="choice">
          <input
            type="checkbox"
            checked={wanted.may_pass}
            onChange={(event) => onChange({ ...wanted, may_pass: event.currentTarget.checked })}
          />
          Keep the right to pass
        </label>
      )}
      {obstacle ? (
        <p class="hint bad grow">{obstacle}</p>
      ) : (
        <p class="hint grow">
          A{" "}
          <Term means="Every option that you could take: each draft, at each of its cut points, and the pass. You fix its size before you look.">
            menu
          </Term>{" "}
          of {latest?.menu ?? "…"}.{" "}
          {wanted.cuts
            ? `You keep one draft, up to ${wanted.cuts > 1 ? `one of its first ${wanted.cuts} sentence ends` : "its first sentence end"}.`
            : "Accepting several drafts costs less, and the dice pick among them."}
        </p>
      )}
      <div>
        <button type="submit" class="primary" disabled={price === null || entry.busy.value}>
          {obstacle ? "Draw" : `Draw ${wanted.drafts} · ${price === null ? "…" : label}`}
        </button>
      </div>
    </form>
  );
}
