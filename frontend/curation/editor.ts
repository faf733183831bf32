/** The reading column's editor. The loom's signals hold the text; this shows them, and reports what is changed. */
import { history, historyKeymap, insertNewline, standardKeymap } from "@codemirror/commands";
import { Annotation, Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView, type KeyBinding, keymap, type ViewUpdate } from "@codemirror/view";
import { effect, signal, untracked } from "@preact/signals";
import type { Props } from "./actions";
import { commonEnds } from "./differences";
import type { Loom } from "./loom";
import { setPoint } from "./navigation";
import { origins } from "./origins";
import { type Part, slice } from "./parts";

const MOST_REMEMBERED = 300;

/** What the open tool adds to the editor. */
export const toolExtension = signal<Extension>([]);

const fromLoom = Annotation.define<boolean>();
const shown = new Compartment();

/** The margin is for the controls, and for the invitation to type, which may wrap to a line of its own. */
const toEnd = (length: number) => EditorView.scrollIntoView(length, { yMargin: 72 });

export function mountEditor(parent: HTMLElement, props: Props): () => void {
  const { loom } = props;
  /** The parts of texts seen since the last move, so that undoing brings a passage's origin back with it. */
  const earlier = new Map<string, Part[]>();
  const extensions = [
    EditorView.cspNonce.of(document.querySelector<HTMLScriptElement>("script[nonce]")?.nonce ?? ""),
    EditorState.lineSeparator.of("\n"),
    EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": "The text. Type to add to it or edit it.", tabindex: "0" }),
    EditorState.changeFilter.of((change) => {
      const streaming = loom.node.value.state !== "done" && !change.annotation(fromLoom);
      return streaming ? [0, loom.text().length] : true;
    }),
    EditorView.updateListener.of((update) => onUpdate(loom, update, earlier)),
    EditorView.domEventHandlers({ copy: remember, cut: remember, dragstart: remember, beforeinput: insertLines }),
    history(),
    keymap.of([...keys(props), ...historyKeymap, ...standardKeymap]),
  ];
  const view = new EditorView({ parent, extensions });

  function remember(): void {
    const { from, to } = view.state.selection.main;
    if (loom.tree.frozen.value) loom.unsaved.copied.value = slice(loom.unsaved.parts.value, from, to);
  }

  let at = 0;
  const stop = effect(() => {
    const [doc, node] = [loom.unsaved.text.value, loom.nodeId.value];
    const look = [
      EditorView.decorations.of(origins(loom)),
      EditorView.editable.of(loom.editable.value),
      toolExtension.value,
    ];
    untracked(() => {
      if (node !== at) {
        at = node;
        earlier.clear();
        // Saving changes the node and not the text, and the writer stays where they were.
        const same = doc === view.state.doc.toString();
        const selection = same ? view.state.selection : { anchor: doc.length };
        const scroll = same ? view.scrollSnapshot() : toEnd(doc.length);
        view.setState(EditorState.create({ doc, selection, extensions: [shown.of(look), extensions] }));
        view.dispatch({ effects: scroll });
      } else show(view, doc, look);
    });
  });
  const type = () => {
    view.focus();
    view.dispatch({ selection: { anchor: view.state.doc.length }, scrollIntoView: true });
  };
  const showEnd = () => view.dispatch({ effects: toEnd(view.state.doc.length) });
  document.addEventListener("loom-type", type);
  document.addEventListener("loom-draw", showEnd);
  return () => {
    stop();
    document.removeEventListener("loom-type", type);
    document.removeEventListener("loom-draw", showEnd);
    view.destroy();
  };
}

/**
 * Dictation and phone keyboards insert several lines at once. Left to the browser, that makes CodeMirror read the whole
 * text back, and in a long one it can lose a blank line and report everything after it as retyped.
 */
function insertLines({ inputType, data, cancelable }: InputEvent, view: EditorView): boolean {
  const { from, to } = view.state.selection.main;
  if (inputType !== "insertText" || !data || !cancelable) return false;
  if (!(data + view.state.sliceDoc(from, to)).includes("\n")) return false;
  view.dispatch(view.state.replaceSelection(data.replace(/\r\n?/g, "\n")), {
    userEvent: "input.type",
    scrollIntoView: true,
  });
  return true;
}

function show(view: EditorView, doc: string, look: Extension): void {
  const old = view.state.doc.toString();
  const { start, fromEnd } = commonEnds(old, doc);
  const atEnd = old !== doc && view.state.selection.main.from === old.length;
  view.dispatch({
    changes: { from: start, to: old.length - fromEnd, insert: doc.slice(start, doc.length - fromEnd) },
    selection: atEnd ? { anchor: doc.length } : undefined,
    effects: shown.reconfigure(look),
    annotations: [fromLoom.of(true), Transaction.addToHistory.of(false)],
  });
}

function onUpdate(loom: Loom, update: ViewUpdate, earlier: Map<string, Part[]>): void {
  const { unsaved } = loom;
  const own = update.transactions.filter((change) => !change.annotation(fromLoom));
  const is = (...events: string[]) => own.some((change) => events.some((event) => change.isUserEvent(event)));
  if (!own.length) return;
  if (!update.docChanged) {
    const { empty, head } = update.state.selection.main;
    if (!update.selectionSet || unsaved.any.value) return;
    if (empty) setPoint(loom, head);
    else loom.point.value = null;
    return;
  }
  const old = unsaved.parts.value;
  earlier.set(unsaved.text.value, old);
  if (earlier.size > MOST_REMEMBERED) earlier.delete(earlier.keys().next().value as string);
  const parts: Part[] = [];
  let done = 0;
  update.changes.iterChanges((from, to, _from, _to, inserted) => {
    const text = inserted.toString();
    const known = is("input.paste", "input.drop", "move.drop") && text === unsaved.textOf(unsaved.copied.value);
    parts.push(...slice(old, done, from), ...(known ? unsaved.copied.value : [text]));
    done = to;
  });
  const restored = is("undo", "redo") && earlier.get(update.state.doc.toString());
  unsaved.set(restored || [...parts, ...slice(old, done)]);
}

function keys({ loom, actions }: Props): KeyBinding[] {
  const always = (act: (view: EditorView) => unknown) => (view: EditorView) => {
    act(view);
    return true;
  };
  const draw = always((view) => {
    view.contentDOM.blur(); // The number keys then pick a draft.
    actions.draw();
  });
  return [
    {
      key: "Enter",
      run: (view) => (loom.unsaved.any.value ? always(actions.write) : draw)(view),
      shift: insertNewline,
    },
    { key: "Mod-Enter", run: draw },
    { key: "Escape", run: always((view) => view.contentDOM.blur()) },
    { key: "Ctrl-Space", run: always(() => loom.toggle("suggest")) },
  ];
}
