/** The tree's title, who is here, and what applies to the whole tree. */
import type { Props } from "./actions";
import { Find } from "./Find";
import { Keys } from "./Keys";
import { Share } from "./Share";

export function Heading({ loom, actions, lent, owner }: Props & { lent: boolean; owner: boolean }) {
  const others = loom.present.value.filter((name) => name !== loom.me);
  const title = loom.tree.title.value;
  const rename = () => {
    const wanted = prompt("The tree's title", title)?.trim();
    if (wanted) actions.rename(wanted);
  };
  return (
    <header class="row loom-head">
      <h1 class="grow">{title}</h1>
      {others.map((name) => (
        <button
          key={name}
          type="button"
          class="companion"
          title={`Go to ${name}`}
          onClick={() => loom.go(loom.cursors.value[name] ?? 0, true)}
        >
          {name}
        </button>
      ))}
      {others.length > 0 && (
        <label class="row quiet" title="When someone who stands where you do moves on, go with them">
          <input
            type="checkbox"
            checked={loom.followOthers.value}
            onChange={(event) => {
              loom.followOthers.value = event.currentTarget.checked;
            }}
          />
          Move together
        </label>
      )}
      {!loom.editable.value && <span class="tag">read only</span>}
      <Find loom={loom} />
      {loom.editable.value && !lent && (
        <button type="button" class="plain" onClick={rename}>
          Rename
        </button>
      )}
      <Share loom={loom} lent={lent} owner={owner} />
      <Keys loom={loom} actions={actions} />
    </header>
  );
}
