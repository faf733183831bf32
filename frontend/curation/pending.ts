/** What someone has changed in the reading column and not yet stored. It outlives the page. */
import { batch, computed } from "@preact/signals";
import type { Loom } from "./loom";
import { joined, type Piece } from "./pieces";
import { stored } from "./stored";

export interface Edit {
  pieces: Piece[];
  /** For a prompt, how it read when the edit began. */
  was: string;
}

export class Pending {
  /** Text after the end. It follows its writer from node to node. */
  readonly typed;
  /** Any other change stays with its node, so that one can fetch a passage from another branch and come back. */
  private readonly edits;
  /** The last passage copied, so that pasting it keeps its origin. */
  readonly copied;
  readonly edit = computed((): Edit | undefined => this.edits.value[this.loom.nodeId.value]);
  readonly any = computed((): boolean => Boolean(this.edit.value || this.typed.value));
  readonly pieces = computed(
    (): Piece[] =>
      this.edit.value?.pieces ?? joined([this.whole(), (this.loom.node.value?.trailing ?? "") + this.typed.value]),
  );
  readonly text = computed((): string => this.textOf(this.pieces.value));

  constructor(private readonly loom: Loom) {
    this.typed = stored(sessionStorage, `loom.typed.${loom.id}`, "");
    this.edits = stored<Record<number, Edit>>(sessionStorage, `loom.edits.${loom.id}`, {});
    this.copied = stored<Piece[]>(localStorage, `loom.copied.${loom.id}`, []);
  }

  textOf(pieces: Piece[]): string {
    const textTo = this.texts();
    return pieces
      .map((each) => (typeof each === "string" ? each : textTo(each.node).slice(each.start, each.end)))
      .join("");
  }

  /** Just the typed words. */
  own(): string {
    return this.pieces.value.filter((piece) => typeof piece === "string").join(" … ");
  }

  set(changed: Piece[]): void {
    const pieces = joined(changed);
    const { id, trailing } = this.loom.node.value;
    const [text, base] = [this.textOf(pieces), this.loom.text() + trailing];
    const added = text.slice(base.length);
    const appended = JSON.stringify(pieces) === JSON.stringify(joined([this.whole(), trailing + added]));
    const edit = this.edit.value;
    const frozen = this.loom.tree.frozen.value;
    batch(() => {
      this.loom.point.value = null;
      if (appended || text === base || (!frozen && text.startsWith(base))) {
        this.typed.value = added + (edit ? this.typed.value : "");
        return this.keep(id, undefined);
      }
      if (!edit) this.typed.value = "";
      this.keep(id, frozen ? { pieces, was: "" } : { pieces: [text], was: edit?.was ?? base });
    });
  }

  /** The edit as the API wants it. It counts characters, not UTF-16 units. */
  request(): object {
    const textTo = this.texts();
    const characters = (node: number, units: number) => [...textTo(node).slice(0, units)].length;
    const pieces = this.pieces.value.map((each) =>
      typeof each === "string"
        ? each
        : { node: each.node, start: characters(each.node, each.start), end: characters(each.node, each.end) },
    );
    return { node: this.loom.nodeId.value, model: this.loom.reader(), pieces };
  }

  /** `sent` was stored. Whatever was changed meanwhile stays pending. */
  settle(node: number, sent: Edit): void {
    const latest = this.edits.value[node];
    this.keep(node, undefined);
    if (!latest || latest === sent) return;
    const [before, after] = [this.textOf(sent.pieces), this.textOf(latest.pieces)];
    if (after.startsWith(before)) this.typed.value += after.slice(before.length);
    else this.keep(node, { ...latest, was: before });
  }

  /** Someone else's prompt has now been seen, so saving again may replace it. */
  saw(prompt: string): void {
    if (this.edit.value) this.keep(this.loom.nodeId.value, { ...this.edit.value, was: prompt });
  }

  /** A node was merged into `heir`, whose path begins with the same text. */
  rehome(gone: number, heir: number): void {
    const moved = (pieces: Piece[]) =>
      pieces.map((each) => (typeof each === "object" && each.node === gone ? { ...each, node: heir } : each));
    const edits = Object.entries(this.edits.value);
    this.copied.value = moved(this.copied.value);
    this.edits.value = Object.fromEntries(
      edits.map(([node, edit]) => [Number(node) === gone ? heir : node, { ...edit, pieces: moved(edit.pieces) }]),
    );
  }

  discard(): void {
    this.keep(this.loom.nodeId.value, undefined);
  }

  private keep(node: number, edit: Edit | undefined): void {
    const { [node]: _, ...others } = this.edits.value;
    this.edits.value = edit ? { ...others, [node]: edit } : others;
  }

  private whole(): Piece {
    return { node: this.loom.nodeId.value, start: 0, end: this.loom.text().length };
  }

  private texts(): (node: number) => string {
    const known = new Map<number, string>();
    return (node) => known.get(node) ?? (known.set(node, this.loom.tree.textTo(node)).get(node) as string);
  }
}
