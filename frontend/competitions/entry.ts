/** One sealed entry, kept up to date, and the moves that can be made on it. */
import { signal } from "@preact/signals";
import { api, messageOf } from "../shared/api";
import { follow } from "../shared/live";
import type { DeskState, Quote } from "./types";

const ROUNDING = 1e-9;

export class Entry {
  readonly state = signal<DeskState | null>(null);
  readonly present = signal<string[]>([]);
  readonly denied = signal(false);
  readonly busy = signal(false);
  readonly error = signal("");
  /** Kept here, so that a teammate's draw does not lose it. */
  readonly typed = signal("");
  private readonly path: string;

  constructor(
    private readonly id: string,
    readonly me: string,
  ) {
    this.path = `competitions/entries/${id}`;
  }

  /** Follow the entry until the returned function is called. */
  follow(): () => void {
    return follow(`entry:${this.id}`, {
      snapshot: async () => {
        const [state, present] = await Promise.all([
          api<DeskState>("GET", this.path),
          api<string[]>("GET", `${this.path}/present`),
        ]);
        this.take(state);
        this.present.value = present;
      },
      event: (kind, data) => {
        if (kind === "presence") this.present.value = data;
        else if (kind === "desk") this.take(data);
        else if (this.state.value && data.move === this.state.value.move) this.take({ ...this.state.value, ...data });
      },
      denied: () => {
        this.denied.value = true;
      },
    });
  }

  /** Whether it went through. */
  async move(action: "draw" | "decide" | "write" | "finish", body: object = {}): Promise<boolean> {
    if (this.busy.value) return false;
    this.busy.value = true;
    const made = await this.send(action, body);
    this.busy.value = false;
    return made;
  }

  like(drafts: number[]): Promise<boolean> {
    return this.send("likes", { drafts });
  }

  quote(text: string, abort: AbortSignal): Promise<Quote> {
    return api<Quote>("POST", `${this.path}/quote`, { text }, abort);
  }

  private async send(action: string, body: object): Promise<boolean> {
    this.error.value = "";
    try {
      this.take(await api<DeskState>("POST", `${this.path}/${action}`, { move: this.state.value?.move, ...body }));
      return true;
    } catch (error) {
      this.error.value = messageOf(error);
      return false;
    }
  }

  private take(state: DeskState): void {
    if (state.revision >= (this.state.value?.revision ?? 0)) this.state.value = state;
  }
}

export interface Props {
  entry: Entry;
  state: DeskState;
}

export const affords = (state: DeskState, price: number): boolean =>
  state.spent + price <= state.rules.budget + ROUNDING;
