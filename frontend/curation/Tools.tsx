/** The tools that unfold under the text, one at a time. */
import type { ComponentType } from "preact";
import type { Props } from "./actions";
import { Compare } from "./Compare";
import { Suggestions } from "./Suggestions";
import { Tokens } from "./Tokens";
import type { Tool } from "./types";
import { Wavefunction } from "./Wavefunction";

const TOOLS: { tool: Tool; name: string; writes?: boolean; View: ComponentType<Props> }[] = [
  { tool: "tokens", name: "Heat map", View: Tokens },
  { tool: "suggest", name: "Autocomplete", writes: true, View: Suggestions },
  { tool: "wave", name: "Wavefunction", writes: true, View: Wavefunction },
  { tool: "compare", name: "Compare", View: Compare },
];

export function Tools({ loom, actions }: Props) {
  const offered = TOOLS.filter(({ writes }) => loom.editable.value || !writes);
  const open = offered.find(({ tool }) => tool === loom.tool.value);
  const toggle = (tool: Tool, event: MouseEvent) => {
    loom.toggle(tool);
    if (event.detail) (event.currentTarget as HTMLElement).blur(); // After a click, Space should draw.
  };
  return (
    <div class="tools">
      <div class="row">
        {offered.map(({ tool, name }) => (
          <button
            key={tool}
            type="button"
            class="plain"
            aria-pressed={tool === open?.tool}
            onClick={(event) => toggle(tool, event)}
          >
            {name}
          </button>
        ))}
      </div>
      {open && (
        <section class="card tool" aria-label={open.name}>
          <open.View loom={loom} actions={actions} />
        </section>
      )}
    </div>
  );
}
