/** One person's view of a tree: where they stand, who else is there, and the label of their path. */
import { batch, computed, effect, signal } from "@preact/signals";
import { api, messageOf } from "../shared/api";
import { isOpen, type Job } from "../shared/Job";
import { follow } from "../shared/live";
import { Pending } from "./pending";
import { stored } from "./stored";
import { Tree } from "./tree";
import type { Changed, Label, Node, Settings, Snapshot, Tool } from "./types";

const DEFAULTS: Settings = {
  drafts: 4,
  max_tokens: 48,
  stop_at: "sentence",
  temperature: 0.8,
  top_p: 1,
  stop: [],
  doubt: 6,
};
const SETTLE_MS = 120;
const REST_MS = 700;

function inAddress(name: string, value: string | number | null): void {
  const url = new URL(location.href);
  if (value === null) url.searchParams.delete(name);
  else url.searchParams.set(name, String(value));
  history.replaceState(null, "", url);
}

export class Loom {
  readonly tree = new Tree();
  readonly status = signal<"loading" | "ready" | "denied">("loading");
  /** Rises with each snapshot, which follows each reconnection. */
  readonly connections = signal(0);
  readonly model = signal("");
  readonly models = signal<string[]>([]);
  readonly report = signal<[string, number][]>([]);
  readonly editable = signal(false);
  readonly nodeId = signal(0);
  /** An index into the path's text, in UTF-16 units, when the next move starts before its end. */
  readonly point = signal<number | null>(null);
  readonly path = computed(() => this.tree.path(this.nodeId.value));
  readonly node = computed(() => this.path.value.at(-1) as Node);
  readonly label = signal<Label | null>(null);
  readonly present = signal<string[]>([]);
  readonly cursors = signal<Record<string, number>>({});
  readonly jobs = signal<string[]>([]);
  readonly error = signal("");
  readonly showHidden = signal(false);
  readonly settings = stored(localStorage, "loom.settings", DEFAULTS);
  readonly followOthers = stored(localStorage, "loom.follow", true);
  /** Whether the text takes all the room that it needs, in place of scrolling above the drafts. */
  readonly unrolled = stored(localStorage, "loom.unrolled", false);
  readonly tool = signal(new URLSearchParams(location.search).get("tool") as Tool | null);
  /** The model to use in place of the tree's, and the note that it sees. */
  readonly steering;
  readonly pending;
  /** The child through which each node was last left, so that going right returns there. */
  readonly lastChild = new Map<number, number>();
  private readonly shownDrafts = signal(0);
  private readonly sentForPricing = new Set<number>();
  private cursorTimer = 0;

  constructor(
    readonly id: string,
    readonly me: string,
    /** The sampler, where whoever lent the tree has fixed it. */
    readonly fixed?: Pick<Settings, "temperature" | "top_p">,
  ) {
    this.steering = stored(localStorage, `loom.steering.${id}`, { model: "", note: "" });
    this.pending = new Pending(this);
    follow(`tree:${id}`, {
      snapshot: async () => this.load(await this.call<Snapshot>("GET", "")),
      event: (kind, data) => this.hear(kind, data),
      denied: () => {
        this.status.value = "denied";
      },
    });
    effect(() => this.fetchLabel());
    effect(() => this.priceImported());
  }

  call<T>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<T> {
    return api<T>(method, `curation/trees/${this.id}${path}`, body, signal);
  }

  go(id: number, following = false): void {
    const node = this.tree.get(id);
    if (!node) return;
    for (const step of this.tree.path(id)) if (step.parent_id) this.lastChild.set(step.parent_id, step.id);
    batch(() => {
      this.nodeId.value = id;
      this.point.value = null;
    });
    clearTimeout(this.cursorTimer);
    this.cursorTimer = setTimeout(() => {
      inAddress("node", id);
      this.call("PUT", "/cursor", { node: id, following }).catch(() => {}); // The next move tells them.
    }, SETTLE_MS);
  }

  /** Open a tool, or put it away if it is open. */
  toggle(tool: Tool): void {
    this.tool.value = this.tool.value === tool ? null : tool;
    inAddress("tool", this.tool.value);
  }

  unroll(): void {
    this.unrolled.value = !this.unrolled.value;
  }

  /** The name of the model that draws and prices now. */
  reader(): string {
    const { model } = this.steering.value;
    return this.models.value.includes(model) ? model : this.model.value;
  }

  /** Where the next move starts, as the API wants it. It counts characters, not UTF-16 units. */
  position(): { node: number; at: number | null; model: string } {
    const point = this.point.value;
    const at = point === null ? null : [...this.text().slice(0, point)].length;
    return { node: this.nodeId.value, at, model: this.reader() };
  }

  text(): string {
    return this.tree.textTo(this.nodeId.value);
  }

  /** Whoever stands on a node that goes moves to the one that it was merged into, or else to its parent. */
  apply(change: Changed): void {
    const here = this.node.value;
    const heirOf = (id: number) => change.nodes.find((node) => this.tree.get(node.id)?.parent_id === id)?.id;
    const heirs = new Map(change.removed.map((id) => [id, heirOf(id)]));
    batch(() => {
      this.tree.apply(change);
      for (const [id, heir] of heirs) if (heir) this.pending.rehome(id, heir);
      const id = this.nodeId.value;
      if (!this.tree.get(id)) this.go(heirs.get(id) ?? here?.parent_id ?? this.tree.rootId, true);
    });
  }

  watch(job: Job): void {
    const others = this.jobs.value.filter((id) => id !== job.id);
    if (job.state === "failed") this.error.value = job.message;
    if (!isOpen(job)) this.jobs.value = others;
    else if (others.length === this.jobs.value.length) this.jobs.value = [...others, job.id];
  }

  private load(snapshot: Snapshot): void {
    batch(() => {
      this.tree.apply(snapshot, true);
      this.model.value = snapshot.model;
      this.models.value = snapshot.models;
      this.report.value = snapshot.report;
      this.editable.value = snapshot.editable;
      this.cursors.value = snapshot.cursors;
      this.present.value = snapshot.present;
      this.jobs.value = snapshot.jobs.map((job) => job.id);
      if (!this.tree.get(this.nodeId.value)) {
        const linked = Number(new URLSearchParams(location.search).get("node"));
        const places = [linked, snapshot.cursors[this.me], Object.values(snapshot.cursors).at(-1)];
        this.go(places.find((id) => id && this.tree.get(id)) ?? this.tree.rootId, true);
      }
      this.status.value = "ready";
      this.connections.value++;
    });
  }

  // biome-ignore lint/suspicious/noExplicitAny: each kind of event has its own data
  private hear(kind: string, data: any): void {
    if (kind === "change") {
      this.apply(data);
    } else if (kind === "growth") {
      if (Object.keys(data).some((id) => !(id in this.tree.growing.value))) this.shownDrafts.value++;
      this.tree.growing.value = { ...this.tree.growing.value, ...data };
    } else if (kind === "cursor") this.seeMove(data);
    else if (kind === "presence") this.present.value = data;
    else if (kind === "job") this.watch(data);
  }

  /** People who stand together move together, unless one of them is in the middle of something. */
  private seeMove({ by, node, following }: { by: string; node: number; following: boolean }): void {
    const together = by !== this.me && this.cursors.value[by] === this.nodeId.value;
    const idle = !this.pending.any.value && this.point.value === null;
    this.cursors.value = { ...this.cursors.value, [by]: node };
    if (together && idle && !following && this.followOthers.value) this.go(node, true);
  }

  /** Imported text is priced once someone rests on a path through it, one path at a time. */
  private priceImported(): (() => void) | undefined {
    const label = this.label.value;
    const waits = label?.unpriced && label.node === this.nodeId.value && !this.sentForPricing.has(label.node);
    if (!waits || !this.editable.value || this.jobs.value.length) return;
    const timer = setTimeout(() => {
      this.sentForPricing.add(label.node);
      this.call<Job>("POST", `/nodes/${label.node}/pricing`).then(
        (job) => this.watch(job),
        (error) => {
          this.error.value = messageOf(error);
        },
      );
    }, REST_MS);
    return () => clearTimeout(timer);
  }

  private fetchLabel(): (() => void) | undefined {
    this.shownDrafts.value;
    const node = this.tree.get(this.nodeId.value);
    if (!node) return;
    const abort = new AbortController();
    const timer = setTimeout(async () => {
      try {
        this.label.value = await this.call<Label>("GET", `/nodes/${node.id}/label`, undefined, abort.signal);
      } catch (error) {
        if (!abort.signal.aborted) this.error.value = messageOf(error);
      }
    }, 20);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  }
}
