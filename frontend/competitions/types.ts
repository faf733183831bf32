export interface Step {
  kind: "accept" | "trim" | "pass" | "default" | "finish" | "write";
  text: string;
  tokens: number;
  price: number;
}

export interface Rules {
  budget: number;
  length: number;
  hard_cap: number;
  token_cap: number;
  moves: ("draw" | "pass" | "trim" | "write")[];
  phrase: string;
}

export interface Declaration {
  drafts: number;
  length: number;
  may_pass: boolean;
  cuts: number;
}

export interface Offered {
  parts: string[];
  copies: number[];
  ends_entry: boolean;
}

export interface OpenDraw {
  declared: Declaration & { finishing: boolean };
  hold: number;
  prices: number[];
  drafts: Offered[];
  drawing: boolean;
  likes: Record<string, number[]>;
  problem: string;
}

export interface DeskState {
  revision: number;
  move: number;
  prompt: string;
  rules: Rules;
  steps: Step[];
  trailing: string;
  tokens: number;
  spent: number;
  generated: number;
  ended: "" | "sentence" | "cap" | "phrase";
  barred: string;
  closes_at: string | null;
  draw: OpenDraw | null;
  menu_prices: number[];
}

export interface Quote {
  move: number;
  price: number;
  text: string;
  ends_entry: boolean;
  suggestions: { token: string; bits: number; text: string }[];
}

export interface Estimate {
  value: number;
  low: number | null;
  high: number | null;
}

export interface Row {
  entry: string;
  team_id: string | null;
  team: string;
  disqualified: string;
  moves: number;
  bits: number;
  progress: number;
  ended: boolean;
  reached: boolean | null;
  rank: number | null;
  score: Estimate | null;
  audience_score: Estimate | null;
  automatic_score: number | null;
  side: string | null;
  text: string | null;
  pseudonym: string | null;
}

export interface Standings {
  round: string;
  phase: "registration" | "writing" | "closing" | "judging" | "results";
  made_at: string;
  at: string;
  frozen: boolean;
  budget: number;
  measure: string;
  tie_rule: string;
  judging: { done: number; remaining: number } | null;
  rows: Row[];
}

export interface Menu {
  drafts: string[];
  accepted: number[];
  kept: number | null;
  may_pass: boolean;
}

export interface Replay {
  entry: string;
  prompt: string;
  steps: Step[];
  menus: Record<number, Menu>;
}
