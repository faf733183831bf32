/** The tree's title, who is here, and what applies to the whole tree. */
import type { Props } from "./actions";
import { Find } from "./Find";
import { Keys } from "./Keys";
import { dropFocus } from "./navigation";
import { Rename } from "./Rename";
import { Share } from "./Share";
import { WorldDialog } from "./WorldDialog";

export function Header({ loom, actions, lent }: Props & { lent: boolean }) {
  const others = loom.present.value.filter((name) => name !== loom.me);
  const title = loom.tree.title.value;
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
      {!lent && <WorldDialog loom={loom} />}
      <Find loom={loom} />
      {loom.editable.value && !lent && <Rename loom={loom} />}
      <Share loom={loom} lent={lent} />
      <button
        type="button"
        id="focus"
        class="plain"
        title="Show only the story and its drafts"
        aria-pressed={loom.focused.value}
        onClick={(event) => {
          loom.focused.value = !loom.focused.value;
          dropFocus(event);
        }}
      >
        Focus
      </button>
      <Keys loom={loom} actions={actions} />
    </header>
  );
}
