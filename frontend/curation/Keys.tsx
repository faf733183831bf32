/** The keyboard: one table drives both the shortcuts and their list. */
import { useLayoutEffect, useState } from "preact/hooks";
import { Dialog } from "../shared/Dialog";
import type { Props } from "./actions";
import { options, stepPoint, toChild, toParent, toSibling } from "./navigation";

interface Shortcut {
  keys: string[];
  shown: string;
  does: string;
  run(props: Props, key: string): unknown;
}

const SHORTCUTS: Shortcut[] = [
  { keys: ["ArrowLeft"], shown: "←", does: "Go to the parent", run: ({ loom }) => toParent(loom) },
  { keys: ["ArrowRight"], shown: "→", does: "Go to a child", run: ({ loom }) => toChild(loom) },
  {
    keys: ["ArrowUp", "ArrowDown"],
    shown: "↑ ↓",
    does: "Go to a sibling",
    run: ({ loom }, key) => toSibling(loom, key === "ArrowUp" ? -1 : 1),
  },
  {
    keys: [..."123456789"],
    shown: "1–9",
    does: "Pick a draft",
    run: ({ loom, actions }, key) => actions.take(options(loom).nodes[Number(key) - 1]?.id ?? 0),
  },
  { keys: [" ", "d"], shown: "Space D", does: "Draw", run: ({ actions }) => actions.draw() },
  { keys: ["t"], shown: "T", does: "Type at the end", run: () => document.dispatchEvent(new Event("loom-type")) },
  { keys: ["e"], shown: "E", does: "See each token's surprisal", run: ({ loom }) => loom.toggle("tokens") },
  { keys: ["a"], shown: "A", does: "Autocomplete", run: ({ loom }) => loom.toggle("suggest") },
  { keys: ["w"], shown: "W", does: "See the wavefunction", run: ({ loom }) => loom.toggle("wave") },
  { keys: ["c"], shown: "C", does: "Compare this path with others", run: ({ loom }) => loom.toggle("compare") },
  { keys: ["x"], shown: "X", does: "See what the model will see", run: ({ loom }) => loom.toggle("context") },
  { keys: ["z"], shown: "Z", does: "Focus on the story", run: () => document.getElementById("focus")?.click() },
  { keys: ["f"], shown: "F", does: "Show the whole text at once", run: ({ loom }) => loom.toggleWholeText() },
  { keys: ["/"], shown: "/", does: "Find text or a tag", run: () => document.getElementById("find")?.click() },
  {
    keys: [",", "."],
    shown: ", .",
    does: "Start a word earlier or later in the text",
    run: ({ loom }, key) => stepPoint(loom, key === "," ? -1 : 1),
  },
  {
    keys: ["Escape"],
    shown: "Esc",
    does: "Stop typing, then return to the end",
    run: ({ loom }) => loom.go(loom.nodeId.value),
  },
  {
    keys: ["s"],
    shown: "S",
    does: "Mark as satisfactory",
    run: ({ loom, actions }) => actions.toggle(loom.node.value, "satisfactory"),
  },
  {
    keys: ["b"],
    shown: "B",
    does: "Bookmark",
    run: ({ loom, actions }) => actions.toggle(loom.node.value, "bookmarked"),
  },
  { keys: ["h"], shown: "H", does: "Hide", run: ({ loom, actions }) => actions.toggle(loom.node.value, "hidden") },
  { keys: ["u"], shown: "U", does: "Undo your last action", run: ({ actions }) => actions.undo() },
  {
    keys: ["m"],
    shown: "M",
    does: "Enlarge or shrink the map",
    run: () => document.getElementById("map-size")?.click(),
  },
  { keys: ["?"], shown: "?", does: "List these keys", run: () => document.getElementById("keys")?.click() },
];

const WHILE_TYPING = [
  { shown: "Enter", does: "Add the typed text, or save the edit" },
  { shown: "Ctrl+Enter", does: "Add it and draw" },
  { shown: "Shift+Enter", does: "Start a new line" },
  { shown: "Ctrl+Space", does: "Autocomplete; then ↑ ↓ choose and Tab takes" },
];

export function Keys(props: Props) {
  const [open, setOpen] = useState(false);
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent) => {
      const target = event.target as HTMLElement;
      const composing = target.isContentEditable || event.defaultPrevented;
      const pressesControl = event.key === " " && target.closest("button, summary, a");
      if (composing || pressesControl || target.closest("input, select, textarea")) return;
      if (document.querySelector("dialog[open]")) return; // Even if a control in it has just gone, with the focus.
      const undo = (event.ctrlKey || event.metaKey) && event.key === "z";
      if (!undo && (event.ctrlKey || event.metaKey || event.altKey)) return;
      const key = undo ? "u" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
      const shortcut = SHORTCUTS.find(({ keys }) => keys.includes(key));
      if (!shortcut) return;
      event.preventDefault();
      shortcut.run(props, key);
    };
    document.addEventListener("keydown", press);
    return () => document.removeEventListener("keydown", press);
  }, []);
  return (
    <>
      <button type="button" id="keys" class="plain" onClick={() => setOpen(true)}>
        Keys
      </button>
      {open && (
        <Dialog title="Keys" onClose={() => setOpen(false)}>
          <table>
            <tbody>
              {[...SHORTCUTS, ...WHILE_TYPING].map(({ shown, does }) => (
                <tr key={shown}>
                  <td class="row">
                    {shown.split(" ").map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </td>
                  <td>{does}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Dialog>
      )}
    </>
  );
}
