/** One sealed entry, kept up to date, and the moves that can be made on it. */
import { signal } from "@preact/signals";
import { api, messageOf } from "../shared/api";
import { follow } from "../shared/live";
import type { Choice, Declaration, DeskState } from "./types";

export const GONE = "This entry is gone, or is no longer yours.";

export class Entry {
  readonly state = signal<DeskState | null>(null);
  readonly present = signal<string[]>([]);
  readonly denied = signal(false);
  readonly busy = signal(false);
  readonly error = signal("");
  /** The text being typed. It is kept here because a teammate's draw removes the field from the page. */
  readonly typed = signal("");
  private readonly path: { entry_id: string };

  constructor(
    id: string,
    readonly me: string,
  ) {
    this.path = { entry_id: id };
  }

  /** Follow the entry until the returned function is called. */
  follow(): () => void {
    const { path } = this;
    return follow("entry", path.entry_id, {
      snapshot: async () => {
        const [state, present] = await Promise.all([
          api("GET /competitions/entries/{entry_id}", { path }),
          api("GET /competitions/entries/{entry_id}/present", { path }),
        ]);
        this.take(state);
        this.present.value = present;
      },
      on: {
        presence: (names) => {
          this.present.value = names;
        },
        desk: (state) => this.take(state),
        growth: (growth) => {
          if (this.state.value?.move === growth.move) this.take({ ...this.state.value, ...growth });
        },
      },
      denied: () => {
        this.denied.value = true;
      },
    });
  }

  draw(wanted: Declaration): Promise<boolean> {
    return this.move(() => api("POST /competitions/entries/{entry_id}/draw", this.request(wanted)));
  }

  decide(choice: Choice): Promise<boolean> {
    return this.move(() => api("POST /competitions/entries/{entry_id}/decide", this.request(choice)));
  }

  write(text: string): Promise<boolean> {
    return this.move(() => api("POST /competitions/entries/{entry_id}/write", this.request({ text })));
  }

  finish(): Promise<boolean> {
    return this.move(() => api("POST /competitions/entries/{entry_id}/finish", this.request({})));
  }

  like(drafts: number[]): Promise<boolean> {
    return this.send(() => api("POST /competitions/entries/{entry_id}/likes", this.request({ drafts })));
  }

  quoteText(text: string, signal: AbortSignal) {
    return api("POST /competitions/entries/{entry_id}/quote", { path: this.path, body: { text }, signal });
  }

  quoteDraw(wanted: Declaration, signal: AbortSignal) {
    return api("POST /competitions/entries/{entry_id}/draw-quote", { ...this.request(wanted), signal });
  }

  private request<Fields>(fields: Fields) {
    return { path: this.path, body: { ...fields, move: this.state.value?.move ?? 0 } };
  }

  /** Makes one move at a time, and says whether it went through. */
  private async move(call: () => Promise<DeskState>): Promise<boolean> {
    if (this.busy.value) return false;
    this.busy.value = true;
    const made = await this.send(call);
    this.busy.value = false;
    return made;
  }

  private async send(call: () => Promise<DeskState>): Promise<boolean> {
    this.error.value = "";
    try {
      this.take(await call());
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
