/** One entry at any of its moves, with the menu that the team saw. */
import { useState } from "preact/hooks";
import { opening } from "../curation/spelling";
import { bits } from "../shared/format";
import { STEP_NAMES, Text } from "./Text";
import type { Replay, Row } from "./types";

export function ReplayViewer({ replay, row }: { replay: Replay; row: Row }) {
  const total = replay.steps.length;
  const [move, setMove] = useState(total);
  const steps = replay.steps.slice(0, move);
  const [last, menu] = [steps.at(-1), replay.menus[move]];
  const spent = steps.reduce((sum, step) => sum + step.price, 0);
  if (!total) return <p class="quiet">This team handed nothing in.</p>;
  return (
    <section class="stack replay" aria-label="Replay">
      <div class="row">
        <button type="button" onClick={() => setMove(move > 0 ? move - 1 : total)}>
          Back
        </button>
        <input
          class="grow"
          type="range"
          min={0}
          max={total}
          value={move}
          aria-label="Move"
          onInput={(event) => setMove(Number(event.currentTarget.value))}
        />
        <button type="button" onClick={() => setMove(move < total ? move + 1 : 1)}>
          {move < total ? "Next move" : "Replay"}
        </button>
      </div>
      <p class="quiet" role="status">
        {last ? `Move ${move} of ${total}. ${STEP_NAMES[last.kind]}, for ${bits(last.price)}. ` : "The prompt. "}
        {bits(spent)} spent so far.{row.side && ` Side: ${row.side}.`} In the ledger, this is{" "}
        <code>{row.pseudonym}</code>.
      </p>
      <Text prompt={replay.prompt} steps={steps} />
      {menu && last?.kind !== "finish" && (
        <ol class="offers" aria-label="What was offered">
          {menu.drafts.map((text, index) => (
            <li key={index} class="card offer" data-chosen={index === menu.kept}>
              <p class="words">{opening(text)}</p>
              <p>
                {index === menu.kept ? (
                  <span class="tag accent">kept</span>
                ) : (
                  menu.accepted.includes(index) && <span class="tag">accepted too</span>
                )}
              </p>
            </li>
          ))}
          {menu.may_pass && (
            <li class="card offer" data-chosen={menu.kept === null}>
              <p class="quiet">Pass</p>
            </li>
          )}
        </ol>
      )}
    </section>
  );
}
