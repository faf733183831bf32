/** Declaring a draw, with its price shown first. */
import { bits, count } from "../shared/format";
import { Term } from "../shared/Term";
import { affords, type Props } from "./entry";
import type { Declaration } from "./types";

interface FormProps extends Props {
  wanted: Declaration;
  onChange(wanted: Declaration): void;
}

export function DrawForm({ entry, state, wanted, onChange }: FormProps) {
  const { moves, token_cap } = state.rules;
  const menu = wanted.drafts * Math.max(1, wanted.cuts) + Number(wanted.may_pass);
  const hold = state.menu_prices[menu - 1] ?? 0;
  const tokensLeft = token_cap - state.generated;
  const obstacle = !affords(state, hold)
    ? "That menu costs more than you have left. One draft is always free."
    : wanted.drafts * wanted.length > tokensLeft
      ? `You have only ${count(tokensLeft, "token")} left to draw.`
      : "";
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
    entry.move("draw", wanted);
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
      <p class="hint grow">
        A{" "}
        <Term means="Every option that you could take: each draft, at each of its cut points, and the pass. You fix its size before you look.">
          menu
        </Term>{" "}
        of {menu}.{" "}
        {obstacle ||
          (wanted.cuts
            ? `You keep one draft, up to ${wanted.cuts > 1 ? `one of its first ${wanted.cuts} sentence ends` : "its first sentence end"}.`
            : "Accepting several drafts costs less, and the dice pick among them.")}
      </p>
      <div>
        <button type="submit" class="primary" disabled={Boolean(obstacle) || entry.busy.value}>
          Draw {wanted.drafts} · {hold ? `${wanted.cuts ? "" : "up to "}${bits(hold)}` : "free"}
        </button>
      </div>
    </form>
  );
}
