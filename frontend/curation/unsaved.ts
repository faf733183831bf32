/** What someone has typed or edited and not yet saved. It is kept in the browser, so it outlives the tab. */
import { batch, computed, type ReadonlySignal, type Signal } from "@preact/signals";
import { asParts, combine } from "./differences";
import { joined, type Part } from "./parts";
import { stored } from "./stored";
import type { Tree } from "./tree";
import type { Node } from "./types";

export interface Edit {
  /** The last node of the path that is being edited, and the length of that path's text. */
  node: number;
  length: number;
  parts: Part[];
  /** If the edit began while the prompt could still change: how the prompt read then. `parts` is then plain text. */
  prompt?: string;
}

/** Where the writer stands. */
interface Cursor {
  tree: Tree;
  nodeId: ReadonlySignal<number>;
  node: ReadonlySignal<Node>;
  point: Signal<number | null>;
  text(): string;
}

export class Unsaved {
  /** Text after the end. It follows its writer from node to node. */
  readonly typed;
  /** Any other change stays with its node, so that one can fetch a passage from another branch and come back. */
  readonly edits;
  /** The last passage copied, so that pasting it keeps its origin. */
  readonly copied;
  readonly edit = computed((): Edit | undefined => this.editAt(this.cursor.nodeId.value));
  readonly any = computed((): boolean => Boolean(this.edit.value || this.typed.value));
  /** Whether someone else has rewritten the prompt since this edit of it began. */
  readonly outdated = computed((): boolean => ![undefined, this.saved()].includes(this.edit.value?.prompt));
  readonly parts = computed((): Part[] => {
    const edit = this.edit.value;
    if (!edit) return joined([this.whole(), (this.cursor.node.value?.trailing ?? "") + this.typed.value]);
    // A draw has fixed the prompt since the edit began, so only the words that differ may count as typed.
    const overtaken = edit.prompt !== undefined && this.cursor.tree.frozen.value && !this.outdated.value;
    return overtaken ? asParts(edit.node, this.cursor.text(), this.textOf(edit.parts)) : edit.parts;
  });
  readonly text = computed((): string => this.textOf(this.parts.value));

  /** `key` names the writer and the tree. */
  constructor(
    private readonly cursor: Cursor,
    key: string,
  ) {
    this.typed = stored(`loom.typed.${key}`, "");
    this.edits = stored<Edit[]>(`loom.edits.${key}`, []);
    this.copied = stored<Part[]>(`loom.copied.${key}`, []);
  }

  textOf(parts: Part[]): string {
    const textTo = this.texts();
    return parts
      .map((each) => (typeof each === "string" ? each : textTo(each.node).slice(each.start, each.end)))
      .join("");
  }

  /** The current path's text now reads as `changed`. */
  set(changed: Part[]): void {
    const parts = joined(changed);
    const { id: node, trailing } = this.cursor.node.value;
    const [text, saved, edit] = [this.textOf(parts), this.saved(), this.edit.value];
    const added = text.slice(saved.length);
    const appended = JSON.stringify(parts) === JSON.stringify(joined([this.whole(), trailing + added]));
    const asText = !this.cursor.tree.frozen.value || this.outdated.value;
    batch(() => {
      this.cursor.point.value = null;
      if (appended || text === saved || (asText && text.startsWith(saved))) {
        this.typed.value = added + (edit ? this.typed.value : "");
        return this.replace(edit);
      }
      if (!edit) this.typed.value = "";
      const content = asText ? { parts: [text], prompt: edit?.prompt ?? saved } : { parts };
      this.replace(edit, { node, length: this.cursor.text().length, ...content });
    });
  }

  /** The edit as the API wants it. It counts characters, not UTF-16 units. */
  request() {
    const textTo = this.texts();
    const characters = (node: number, units: number) => [...textTo(node).slice(0, units)].length;
    const pieces = this.parts.value.map((each) =>
      typeof each === "string"
        ? each
        : { node: each.node, start: characters(each.node, each.start), end: characters(each.node, each.end) },
    );
    return { node: this.cursor.nodeId.value, pieces };
  }

  /** `sent` has been saved. Whatever was changed while the request was under way stays unsaved. */
  confirm(sent: Edit): void {
    const latest = this.editAt(sent.node);
    if (!latest) return;
    const [before, after] = [this.textOf(sent.parts), this.textOf(latest.parts)];
    if (!after.startsWith(before)) {
      this.replace(latest, {
        ...latest,
        prompt: latest.prompt === undefined || this.cursor.tree.frozen.value ? latest.prompt : before,
      });
      return;
    }
    this.replace(latest);
    this.typed.value += after.slice(before.length);
  }

  /** Bring the other person's changes to the prompt into an outdated edit. */
  combine(): void {
    const [edit, prompt] = [this.edit.value, this.saved()];
    if (edit?.prompt === undefined) return;
    const text = combine(edit.prompt, prompt, this.text.value);
    this.replace(edit, text === prompt ? undefined : { ...edit, parts: [text], prompt });
  }

  /** Move what belonged to merged nodes to the nodes that took their text. An edit keeps the text that they add. */
  followMerges(): void {
    const { tree } = this.cursor;
    const moved = (parts: Part[]) =>
      parts.map((each) => (typeof each === "string" ? each : { ...each, node: tree.heirOf(each.node) }));
    const edits = this.edits.value.map((edit) => {
      const node = tree.heirOf(edit.node);
      const length = node === edit.node ? edit.length : tree.textTo(node).length;
      const added = length > edit.length ? [{ node, start: edit.length, end: length }] : [];
      return { ...edit, node, length, parts: joined([...moved(edit.parts), ...added]) };
    });
    this.copied.value = moved(this.copied.value);
    if (JSON.stringify(edits) !== JSON.stringify(this.edits.value)) this.edits.value = edits;
  }

  /** Put one edit in the place of another. Either may be left out. */
  replace(old?: Edit, edit?: Edit): void {
    this.edits.value = [...(edit ? [edit] : []), ...this.edits.value.filter((each) => each !== old)];
  }

  /** A node can have several edits after a merge or an undo. The newest shows, and the others wait their turn. */
  private editAt(node: number): Edit | undefined {
    return this.edits.value.find((edit) => edit.node === node);
  }

  /** The current path's text as the server has it. */
  private saved(): string {
    return this.cursor.text() + (this.cursor.node.value?.trailing ?? "");
  }

  private whole(): Part {
    return { node: this.cursor.nodeId.value, start: 0, end: this.cursor.text().length };
  }

  private texts(): (node: number) => string {
    const known = new Map<number, string>();
    return (node) => known.get(node) ?? (known.set(node, this.cursor.tree.textTo(node)).get(node) as string);
  }
}

/** The words of an edit that its writer typed. */
export const typedWords = (edit: Edit): string => edit.parts.filter((part) => typeof part === "string").join(" … ");
