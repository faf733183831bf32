/** The tools that unfold under the text, one at a time. */
import type { ComponentType } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Autocomplete } from "./Autocomplete";
import type { Props } from "./actions";
import { Compare } from "./Compare";
import { HeatMap } from "./HeatMap";
import { NextContext } from "./NextContext";
import { dropFocus } from "./navigation";
import type { Tool } from "./types";
import { Wavefunction } from "./Wavefunction";

const TOOLS: { tool: Tool; name: string; writes?: boolean; View: ComponentType<Props> }[] = [
  { tool: "context", name: "Context", writes: true, View: NextContext },
  { tool: "tokens", name: "Heat map", View: HeatMap },
  { tool: "suggest", name: "Autocomplete", writes: true, View: Autocomplete },
  { tool: "wave", name: "Wavefunction", writes: true, View: Wavefunction },
  { tool: "compare", name: "Compare", View: Compare },
];

export function Tools({ loom, actions }: Props) {
  const offered = TOOLS.filter(({ writes }) => loom.editable.value || !writes);
  const open = offered.find(({ tool }) => tool === loom.tool.value);
  const panel = useRef<HTMLElement>(null);
  useEffect(() => void panel.current?.scrollIntoView({ block: "nearest" }), [open]);
  const toggle = (tool: Tool, event: MouseEvent) => {
    loom.toggle(tool);
    dropFocus(event);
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
        <button
          type="button"
          class="plain whole-text"
          title="Show all of a long text at once, to read or revise it"
          aria-pressed={loom.wholeText.value}
          onClick={(event) => {
            loom.toggleWholeText();
            dropFocus(event);
          }}
        >
          Whole text
        </button>
      </div>
      {open && (
        <section ref={panel} class="card tool" aria-label={open.name}>
          <open.View loom={loom} actions={actions} />
        </section>
      )}
    </div>
  );
}
