/** The full controls for one sealed entry. Any page can show it: it needs only the entry's id. */
import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Composer } from "./Composer";
import { DrawForm } from "./DrawForm";
import { Entry, GONE, type Props } from "./entry";
import { Meter } from "./Meter";
import { Offers } from "./Offers";
import { Text } from "./Text";
import type { Declaration, DeskState } from "./types";
import "./desk.css";

const ENDINGS = {
  sentence: "at the first sentence end after the length",
  cap: "at the cap on its length",
  phrase: "because it reached the phrase",
};

/** The form's first values. The drafts are short enough to leave room for several draws. */
const firstDraw = (length: number): Declaration => ({
  drafts: 4,
  length: Math.min(24, Math.max(4, Math.ceil(length / 4))),
  may_pass: false,
  cuts: 0,
});

/** Shown above the text, and given the entry as it stands. */
type Guide = (state: DeskState) => ComponentChildren;

export function useEntry(entryId: string, me: string): Entry {
  const entry = useMemo(() => new Entry(entryId, me), [entryId]);
  useEffect(() => entry.follow(), [entry]);
  return entry;
}

/** `me` is the player's name. */
export function Desk({ entryId, me, guide }: { entryId: string; me: string; guide?: Guide }) {
  const entry = useEntry(entryId, me);
  const state = entry.state.value;
  if (entry.denied.value) return <p class="notice error">{GONE}</p>;
  if (!state) return <p class="quiet">Opening your desk…</p>;
  return <AdvancedDesk entry={entry} state={state} guide={guide} />;
}

export function FinishButton({ entry }: { entry: Entry }) {
  const finish = () =>
    confirm("Let the model write the rest? It costs nothing, and there is no going back.") && entry.finish();
  return (
    <button type="button" disabled={entry.busy.value} onClick={finish}>
      Let the model finish · free
    </button>
  );
}

export function AdvancedDesk({ entry, state, guide }: Props & { guide?: Guide }) {
  const [wanted, setWanted] = useState<Declaration | null>(null);
  const { draw, rules } = state;
  const finishing = draw?.declared.finishing;
  return (
    <div class="desk">
      <Meter entry={entry} state={state} />
      <div class="stack">
        {guide?.(state)}
        <Text prompt={state.prompt} steps={state.steps} coming={finishing ? draw.drafts[0]?.parts.join("") : ""} />
        {entry.error.value && (
          <p class="notice error" role="alert">
            {entry.error.value}
          </p>
        )}
        {draw?.problem && (
          <p class="notice error" role="alert">
            The draw will resume by itself, at no cost. {draw.problem}
          </p>
        )}
        {state.barred && !state.ended && <p class="notice">{state.barred}</p>}
        {state.ended && (
          <p class="notice success" role="status">
            Your entry is complete. It ended {ENDINGS[state.ended]}.
          </p>
        )}
        {finishing && (
          <p class="job" role="status">
            <progress aria-label="Finishing" /> The model is finishing the entry…
          </p>
        )}
        {draw && !finishing && <Offers key={state.move} entry={entry} state={state} draw={draw} />}
        {!draw && !state.ended && !state.barred && (
          <>
            <div class="next-moves">
              {rules.moves.includes("draw") && (
                <DrawForm entry={entry} state={state} wanted={wanted ?? firstDraw(rules.length)} onChange={setWanted} />
              )}
              {rules.moves.includes("write") && <Composer entry={entry} state={state} />}
            </div>
            <div>
              <FinishButton entry={entry} />
            </div>
          </>
        )}
      </div>
    </div>
  );
}
