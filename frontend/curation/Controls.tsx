/** Draw and Add, each with its price, and the settings of a draw. */
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Dialog } from "../shared/Dialog";
import { bits, count, number } from "../shared/format";
import type { Props } from "./actions";
import { useAnswer } from "./answers";
import type { Loom } from "./loom";
import { SettingsForm } from "./Settings";
import type { Price } from "./types";

const PAUSE_MS = 120;
const SLOW_MS = 700;

/** Whether a wait has gone on long enough to need explaining. */
function useSlow(waiting: boolean): boolean {
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    if (!waiting) return setSlow(false);
    const timer = setTimeout(() => setSlow(true), SLOW_MS);
    return () => clearTimeout(timer);
  }, [waiting]);
  return waiting && slow;
}

export function Controls({ loom, actions }: Props) {
  const [open, setOpen] = useState(false);
  const { drafts, max_tokens, stop_at } = loom.settings.value;
  const { edit, any } = loom.pending;
  const verb = edit.value ? "Save" : "Add";
  const length = { none: count(max_tokens, "token"), doubt: "adaptive" }[stop_at as string] ?? `one ${stop_at}`;
  const growing = loom.node.value.state !== "done" && loom.point.value === null;
  const disabled = actions.busy.value || growing;
  const slow = useSlow(actions.busy.value);
  return (
    <div class="controls">
      <div class="row">
        <button type="button" class="primary" disabled={disabled} onClick={actions.draw}>
          {any.value ? `${verb} and draw` : `Draw ${drafts}${shownHere(loom) ? " more" : ""}`}
          {loom.point.value !== null && " from here"}
        </button>
        {any.value && (
          <button type="button" disabled={disabled} onClick={actions.write}>
            {verb}
          </button>
        )}
        {slow ? (
          <button type="button" class="plain" onClick={actions.cancel}>
            Cancel
          </button>
        ) : (
          edit.value && (
            <button type="button" class="plain" disabled={actions.busy.value} onClick={() => loom.pending.discard()}>
              Discard
            </button>
          )
        )}
        <span class="price grow" role="status">
          {any.value ? <PendingPrice loom={loom} actions={actions} /> : <DrawPrice loom={loom} />}
        </span>
        <button type="button" class="plain" title="Draw settings" onClick={() => setOpen(true)}>
          {count(drafts, "draft")} · {length}
          {loom.reader() !== loom.model.value && ` · ${loom.reader()}`}
          {loom.steering.value.note.trim() && " · steered"} ▾
        </button>
        <button type="button" class="plain" disabled={!actions.undoable.value.length} onClick={actions.undo}>
          Undo
        </button>
      </div>
      {open && (
        <Dialog title="Draw settings" onClose={() => setOpen(false)}>
          <SettingsForm loom={loom} />
        </Dialog>
      )}
    </div>
  );
}

/** How many drafts were already shown where the next would be drawn. */
function shownHere({ label, nodeId, point }: Loom): number {
  return point.value === null && label.value?.node === nodeId.value ? label.value.offered_next : 0;
}

function DrawPrice({ loom }: { loom: Loom }) {
  const offered = loom.settings.value.drafts;
  if (loom.point.value !== null) return <>Type to edit here, or draw to start a new branch.</>;
  const shown = shownHere(loom);
  return (
    <>
      Picking one of {shown ? `all ${shown + offered}` : "them"} will cost {bits(Math.log2(shown + offered))}
      {loom.steering.value.note.trim() && ", plus the steering"}.
    </>
  );
}

function PendingPrice({ loom, actions }: Props) {
  const { edit, typed } = loom.pending;
  const priceable = loom.tree.frozen.value && Boolean(edit.value || /[^ ]/.test(typed.value));
  const [path, body] = edit.value
    ? ["/edits/price", loom.pending.request()]
    : ["/price", { ...loom.position(), text: typed.value }];
  const { answer, error, fresh } = useAnswer<Price>(loom, priceable && ["POST", path, body], PAUSE_MS, [
    loom.label.value?.offered_next,
  ]);
  const waiting = priceable && !fresh;
  const slow = useSlow(waiting);
  useLayoutEffect(() => {
    actions.pricing.value = waiting;
    return () => {
      actions.pricing.value = false;
    };
  }, [waiting]);
  if (!loom.tree.frozen.value) return <>Free: the prompt can change until the first draw.</>;
  if (!priceable) return null;
  if (error) return error === loom.error.value ? null : <span class="bad">{error}</span>;
  if (slow) {
    return (
      <>
        <progress aria-label="Pricing" /> {edit.value ? "Pricing all the text after your edit…" : "Pricing…"}
      </>
    );
  }
  if (!answer) return <>Pricing…</>;
  const { total_bits, selection_bits, tokens } = answer;
  const why = edit.value ? "for choices that come with it" : "for passing over drafts";
  return (
    <span aria-busy={!fresh} title={tokens.map(([text, each]) => `${text} ${number(each)}`).join(" ·")}>
      {total_bits < 0 ? "Saves" : "Costs"} <b>{bits(Math.abs(total_bits))}</b>
      {selection_bits > 0.005 && `, ${number(selection_bits)} of them ${why}`}.
    </span>
  );
}
