/** Short names for the API's types, and the types of what only the browser keeps. */
import type { Schema } from "../shared/schema";

export type Node = Schema<"curation.NodeOut">;
export type Changed = Schema<"curation.Changed">;
export type Label = Schema<"curation.PathLabel">;
export type World = Schema<"curation.WorldOut">;
export type Entry = World["entries"][number];
export type Step = Label["steps"][number];
export type Origin = Exclude<Node["kind"], "edited">;
export type Mark = Exclude<keyof Schema<"curation.Marks">, "nodes">;

export type Tool = "tokens" | "suggest" | "wave" | "compare" | "context";

/** Where the next move starts, and with which model. `at` counts characters, not UTF-16 units. */
export interface Position {
  node: number;
  at: number | null;
  model?: string;
}

export interface Sampler {
  temperature: number;
  top_p: number;
  top_k: number;
  min_p: number;
  repetition_penalty: number;
  repetition_window: number;
}

export interface Settings extends Sampler {
  drafts: number;
  max_tokens: number;
  stop_at: "none" | "sentence" | "paragraph" | "doubt";
  doubt: number;
  stop: string[];
}
