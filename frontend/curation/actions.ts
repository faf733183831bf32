/** What a person can do to a tree, and how each thing is undone. */
import { batch, signal } from "@preact/signals";
import { messageOf } from "../shared/api";
import type { Job } from "../shared/Job";
import type { Loom } from "./loom";
import type { Changed, Mark, Node, Written } from "./types";

const pause = () => new Promise((resume) => setTimeout(resume, 10));

export class Actions {
  readonly busy = signal(false);
  readonly undoable = signal<(() => Promise<unknown>)[]>([]);
  /** Whether the price of what is pending has yet to arrive. */
  readonly pricing = signal(false);
  private abort = new AbortController();

  constructor(private readonly loom: Loom) {}

  /** Draw at the current place, first adding any typed text. */
  draw = () =>
    this.attempt(async () => {
      const { loom } = this;
      if (loom.pending.edit.value || loom.pending.typed.value.trim()) await this.commit();
      if (loom.pending.edit.value && loom.tree.frozen.value) return;
      const settings = { ...loom.settings.value, ...loom.fixed };
      const stop = settings.stop_at === "doubt" ? { stop_at: "none" } : { doubt: null };
      const body = { ...loom.position(), ...settings, ...stop, note: loom.steering.value.note };
      const drawn = await this.change<Written & { job: Job }>("POST", "/draws", body);
      loom.go(drawn.node);
      loom.watch(drawn.job);
      document.dispatchEvent(new Event("loom-draw"));
      const drafts = drawn.nodes.filter((node) => node.state === "waiting").map((node) => node.id);
      this.remember(async () => {
        await this.setMark(
          drafts.filter((id) => loom.tree.get(id)),
          "hidden",
          true,
        );
        loom.go(drawn.node);
      });
    });

  /** Give up on the action under way. Whatever was typed stays. */
  cancel = () => this.abort.abort();

  write = () => this.attempt(() => this.commit());

  /** Branch with one of some blocks of tokens. The server draws among several. */
  zoom = (blocks: number[][], position: object = this.loom.position()) =>
    this.attempt(() => this.add("/zooms", { ...position, blocks }));

  /** Branch in mid-text with other words. */
  branch = (text: string) => this.attempt(() => this.add("/typed", { ...this.loom.position(), text }));

  pick = (drafts: Node[]) =>
    this.attempt(async () => {
      const { node } = await this.change<Written>("POST", "/picks", { nodes: drafts.map((each) => each.id) });
      this.loom.go(node);
    });

  split = () =>
    this.attempt(async () => this.loom.go((await this.change<Written>("POST", "/splits", this.loom.position())).node));

  /** Change the current node: `path` follows its address. */
  onNode = (method: string, path: string, body?: object) =>
    this.attempt(() => this.change(method, `/nodes/${this.loom.nodeId.value}${path}`, body));

  toggle = (node: Node, mark: Exclude<Mark, "continued">) => {
    const { loom } = this;
    const from = loom.nodeId.value;
    const leaves = mark === "hidden" && !node.hidden && loom.path.value.some((step) => step.id === node.id);
    if (leaves && node.parent_id && loom.editable.value) loom.go(node.parent_id);
    return this.inTurn(async () => {
      await this.setMark([node.id], mark, !node[mark]);
      this.remember(() => {
        loom.go(from);
        return this.setMark([node.id], mark, node[mark]);
      });
    });
  };

  /** Say whether a draft that was continued still counts as satisfactory. */
  vouch = (node: Node, counts: boolean) =>
    this.inTurn(async () => {
      await this.setMark([node.id], "continued", counts);
      this.remember(() => this.setMark([node.id], "continued", !counts));
    });

  rename = (title: string) => this.attempt(() => this.change("PATCH", "", { title }));

  /** Undoing hides. It deletes nothing, so what was shown still counts. */
  undo = () =>
    this.inTurn(async () => {
      const last = this.undoable.value.at(-1);
      this.undoable.value = this.undoable.value.slice(0, -1);
      await last?.();
    });

  /** Store what is pending: typed text at the end, a new prompt, or a new version. */
  private async commit(): Promise<void> {
    const { loom } = this;
    const { pending } = loom;
    const node = loom.node.value;
    const was = node.text + node.trailing;
    const edit = pending.edit.value;
    if (edit && !loom.tree.frozen.value) {
      const text = pending.text.value;
      try {
        await this.rewritePrompt(text, edit.was);
      } catch (error) {
        pending.saw(was);
        throw loom.tree.frozen.value || was === edit.was ? error : new Error(`${messageOf(error)} Theirs is: ${was}`);
      }
      pending.settle(node.id, edit);
      return this.remember(() => this.rewritePrompt(was, text));
    }
    const text = pending.typed.value;
    const [path, body] = edit ? ["/edits", pending.request()] : ["/typed", { ...loom.position(), text }];
    // The server keeps an edit's quote, so waiting for it is quicker than reading the text a second time beside it.
    while (edit && edit === pending.edit.value && this.pricing.value && !this.abort.signal.aborted) await pause();
    const written = await this.change<Written>("POST", path, body);
    batch(() => {
      // Whatever was typed while the request was under way stays pending.
      if (edit) pending.settle(node.id, edit);
      else if (pending.typed.value.startsWith(text)) pending.typed.value = pending.typed.value.slice(text.length);
      // A further edit stays with the old version, and so does its writer.
      if (!pending.edit.value) loom.go(written.node);
    });
    this.remember(async () => {
      if (!loom.tree.get(written.node)?.parent_id) return this.rewritePrompt(was, was + text);
      const begins = edit && written.nodes.findLast((each) => each.kind === "edited" && !each.is_rest);
      await this.takeBack(begins?.id ?? written.node, node.id);
      if (!edit) pending.typed.value ||= text;
    });
  }

  private async add(path: string, body: object): Promise<void> {
    const from = this.loom.nodeId.value;
    const { node } = await this.change<Written>("POST", path, body);
    this.loom.go(node);
    this.remember(() => this.takeBack(node, from));
  }

  private async takeBack(node: number, from: number): Promise<void> {
    this.loom.go(from);
    await this.setMark([node], "hidden", true);
  }

  private rewritePrompt(text: string, was: string): Promise<Changed> {
    return this.change("PUT", "/prompt", { text, was });
  }

  private async setMark(nodes: number[], mark: Mark, value: boolean): Promise<void> {
    if (nodes.length) await this.change("POST", "/marks", { nodes, [mark]: value });
  }

  private async change<T extends Changed>(method: string, path: string, body: unknown): Promise<T> {
    const changed = await this.loom.call<T>(method, path, body, this.abort.signal);
    this.loom.apply(changed);
    return changed;
  }

  private remember(undo: () => Promise<unknown>): void {
    this.undoable.value = [...this.undoable.value, undo];
  }

  /** A second draw during the first is a double click, but a mark or an undo is meant, and waits its turn. */
  private async inTurn(action: () => Promise<unknown>): Promise<boolean> {
    while (this.busy.value) await pause();
    return this.attempt(action);
  }

  /** Whether it worked. If not, the page says why. */
  private async attempt(action: () => Promise<unknown>): Promise<boolean> {
    if (this.busy.value || !this.loom.editable.value) return false;
    this.busy.value = true;
    this.abort = new AbortController();
    this.loom.error.value = "";
    try {
      await action();
      return true;
    } catch (error) {
      if (!this.abort.signal.aborted) this.loom.error.value = messageOf(error);
      return false;
    } finally {
      this.busy.value = false;
    }
  }
}

export interface Props {
  loom: Loom;
  actions: Actions;
}
