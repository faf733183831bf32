/** Autocomplete: the model's next tokens and words, filtered by what is being typed. */
import { keymap } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { bits, number } from "../shared/format";
import type { Schema } from "../shared/schema";
import type { Props } from "./actions";
import { toolExtension } from "./editor";
import { spelled } from "./spelling";
import { useQuery } from "./useQuery";

const MOST = 60;
const WORDS_PAUSE_MS = 350;
const ROUTE = "POST /curation/trees/{tree_id}/suggestions";

export function Autocomplete({ loom, actions }: Props) {
  const { typed, edit } = loom.unsaved;
  const ready = !edit.value && loom.node.value.state === "done";
  /** The typed text just after a suggestion was taken. Its last word is then complete, and the list moves on. */
  const [completed, setCompleted] = useState<string>();
  const [path, also] = [loom.ids, [loom.priceVersion.value]];
  const body = { ...loom.position(), text: typed.value, most: MOST, word_ended: typed.value === completed };
  // Tokens take one pass of the model and whole words several, so tokens show first.
  const tokens = useQuery(loom, ROUTE, ready && { path, body }, 0, also);
  const words = useQuery(loom, ROUTE, ready && { path, body: { ...body, words: true } }, WORDS_PAUSE_MS, also);
  const answer = (words.fresh && words.answer) || tokens.answer;
  const suggestions = answer?.suggestions ?? [];
  const [chosen, choose] = useState("");
  const index = Math.max(
    0,
    suggestions.findIndex(({ text }) => text === chosen),
  );
  const list = useRef<HTMLUListElement>(null);

  const take = (suggestion?: Schema<"curation.SuggestionOut">) => {
    if (!suggestion || !tokens.fresh) return;
    choose("");
    if (loom.point.value !== null) return void actions.branch(suggestion.text);
    const waiting = loom.node.value.trailing;
    const all = waiting + typed.value;
    typed.value = (all.slice(0, all.length - suggestion.replaces.length) + suggestion.text).slice(waiting.length);
    setCompleted(typed.value);
    document.dispatchEvent(new Event("loom-type"));
  };
  const press = useRef((_key: string): boolean => false);
  press.current = (key) => {
    if (!ready || !suggestions.length) return false;
    if (key === "Tab") take(suggestions[index]);
    else choose(suggestions.at((index + (key === "ArrowUp" ? -1 : 1)) % suggestions.length)?.text ?? "");
    return true;
  };
  useEffect(() => {
    toolExtension.value = keymap.of(
      ["Tab", "ArrowUp", "ArrowDown"].map((key) => ({ key, run: () => press.current(key) })),
    );
    if (loom.point.value === null) document.dispatchEvent(new Event("loom-type"));
    return () => {
      toolExtension.value = [];
    };
  }, []);
  useLayoutEffect(() => {
    if (chosen) list.current?.children[index]?.scrollIntoView({ block: "nearest" });
  }, [chosen]);

  if (!ready) return <p class="hint">{edit.value ? "Save or discard your edit first." : "Waiting for the draft…"}</p>;
  return (
    <>
      <p class="hint">
        What the model expects next, with its price in bits. Type to filter, <kbd>↑</kbd> <kbd>↓</kbd> to choose,{" "}
        <kbd>Tab</kbd> to take.
        {answer &&
          answer.passing_bits > 0 &&
          ` Your first word here includes ${bits(answer.passing_bits)} for passing over the drafts.`}
      </p>
      {tokens.error && <p class="bad">{tokens.error}</p>}
      <ul class="suggestions" ref={list} aria-busy={!tokens.fresh}>
        {suggestions.map((suggestion, position) => (
          <li key={suggestion.text}>
            <button type="button" class="plain" aria-pressed={position === index} onClick={() => take(suggestion)}>
              <span>{spelled(suggestion.text)}</span> {number(suggestion.price)}
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
