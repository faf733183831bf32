/** What the loom's API gives. */
import type { Job } from "../shared/Job";

export type Origin = "prompt" | "sampled" | "typed" | "unknown" | "opening";

export interface Node {
  id: number;
  parent_id: number | null;
  draw_id: number | null;
  kind: Origin | "edited";
  state: "waiting" | "growing" | "done";
  finish: string;
  by: string | null;
  text: string;
  trailing: string;
  tokens: number;
  satisfactory: boolean;
  bookmarked: boolean;
  hidden: boolean;
  is_rest: boolean;
  revision: number;
  runs: [Origin, number][] | null;
  tags: string[] | null;
  chapter: string;
  comments: { id: number; by: string; text: string }[] | null;
  credit: string;
  among: string[] | null;
}

export type Mark = "satisfactory" | "bookmarked" | "hidden" | "continued";

export interface Changed {
  revision: number;
  title: string;
  frozen: boolean;
  nodes: Node[];
  removed: number[];
}

export interface Written extends Changed {
  node: number;
}

export type Alternative = [id: number, text: string, bits: number];

export type Tool = "tokens" | "suggest" | "wave" | "compare";

export interface Snapshot extends Changed {
  model: string;
  models: string[];
  report: [string, number][];
  editable: boolean;
  cursors: Record<string, number>;
  present: string[];
  jobs: Job[];
}

export interface Step {
  node: number;
  kind: Node["kind"];
  tokens: number;
  offered: number;
  accepted: number;
  enforced: boolean;
  selection_bits: number;
  satisficing_bits: number;
  intervention_bits: number;
}

export interface Label {
  node: number;
  tokens: number;
  selection_bits: number;
  satisficing_bits: number;
  intervention_bits: number;
  total_bits: number;
  most_bits: number;
  enforced_picks: number;
  unpriced: number;
  estimate: string[];
  pressure: number | null;
  interval: number | null;
  generators: { model: string; revision: string; temperature: number | null; top_p: number | null }[];
  steps: Step[];
  offered_next: number;
  prices: Record<number, number>;
  continued: number[];
}

export interface Price {
  intervention_bits: number;
  selection_bits: number;
  total_bits: number;
  tokens: [string, number][];
}

export interface Settings {
  drafts: number;
  max_tokens: number;
  stop_at: "none" | "sentence" | "paragraph" | "doubt";
  doubt: number;
  temperature: number;
  top_p: number;
  stop: string[];
}
