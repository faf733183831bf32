/** The concepts of a blend, each with a slider for its weight. */
import { useState } from "preact/hooks";
import type { Search } from "./types";

const EXAMPLES = ["boasting", "joy", "criticism"];
const MOST = 12;

export function Concepts({ given }: { given: Search["terms"] }) {
  const [count, setCount] = useState(Math.max(given.length, EXAMPLES.length));
  return (
    <>
      <legend>Concepts, and how much of each</legend>
      {Array.from({ length: count }, (_, index) => index + 1).map((place) => {
        const { text = "", weight = 1 } = given[place - 1] ?? {};
        return (
          <div class="row" key={place}>
            <input
              name="concept"
              class="grow"
              aria-label={`Concept ${place}`}
              placeholder={EXAMPLES[place - 1]}
              defaultValue={text}
            />
            <input
              type="range"
              name="weight"
              aria-label={`Weight ${place}`}
              min={Math.min(0.1, weight)}
              max={Math.max(2, weight)}
              step={Number.isInteger(Math.round(weight * 1000) / 100) ? 0.1 : "any"}
              defaultValue={weight}
            />
          </div>
        );
      })}
      <div>
        <button type="button" class="plain" disabled={count === MOST} onClick={() => setCount(count + 1)}>
          Add a concept
        </button>
      </div>
    </>
  );
}
