/** What the classifier's API gives. */
import type { Job } from "../shared/Job";

export type MethodName = "auto" | "essay";

export interface Method {
  name: MethodName;
  model: string;
  layer: number;
  pooling: string;
}

export interface Recipe {
  name: string;
  validated: number;
  tried: Record<string, number>;
  k: number;
}

export interface Version {
  number: number;
  method: { name: MethodName; source: string };
  recipe: Recipe;
  rows: number;
  accuracy: number | null;
  kept: boolean;
  created_at: string;
}

export interface Batch {
  id: string;
  name: string;
  done: boolean;
  job_id: string | null;
}

export interface State {
  id: string;
  title: string;
  editable: boolean;
  removable: boolean;
  method: Method;
  revision: number;
  labels: [string, number][];
  unlabelled: number;
  in_use: number | null;
  pinned: number | null;
  versions: Version[];
  training: Job | null;
  studying: Job | null;
  batches: Batch[];
  present: string[];
  places_of: number;
  report_of: number;
  comparison_of: number;
}

export interface Odds {
  label: string;
  probability: number;
}

export interface Answer {
  text: string;
  label: string;
  confidence: number;
  unfamiliar: boolean;
  odds: Odds[];
  nearest: { id: number; text: string; label: string; similarity: number }[];
  words: { word: string; weight: number }[];
  place: [number, number] | null;
}

export interface Preview {
  columns: string[];
  header: boolean;
  text_column: string;
  label_column: string;
  sample: string[][];
  rows: number;
  labels: [string, number][];
  notes: { kind: string; count: number; message: string; examples: string[] }[];
  problem: string;
}

export interface Share {
  value: number;
  low: number;
  high: number;
  of: number;
}

export interface Report {
  accuracy: Share;
  calibration_error: number;
  labels: {
    label: string;
    rows: number;
    held_out: number;
    precision: number | null;
    recall: number | null;
    f1: number | null;
  }[];
  confusion: [string, string, number][];
}

export interface Comparison {
  sample: number;
  accuracy: Record<MethodName | "majority", Share>;
  essay: Recipe;
}

export interface Quote {
  id: number;
  text: string;
  label: string;
  labelled_by: string | null;
  guess: string | null;
  confidence: number | null;
}

export interface Point {
  id: number;
  text: string;
  label: string;
  guess: string;
  x: number;
  y: number;
}
