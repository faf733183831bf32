/** What the arena's API answers. */

export type Arm = "self" | "imitator";
export type Verdict = "supported" | "refuted" | "undecided" | "vacuous";

export interface Line {
  kind: string;
  text: string;
  guess?: Arm | null;
  /** A likelihood judge's bits above those that it expected, and their variance. */
  surprise?: [number, number] | null;
  cut?: boolean;
  retries?: string[];
  note?: string;
}

export interface Share {
  hits: number;
  trials: number;
  interval: [number, number];
}

export interface Standing {
  verdict: Verdict;
  provisional: boolean;
  reason: string;
  trials: number;
  correct: number;
  interval: [number, number];
  arms: Record<Arm, { trials: number; accepted: number; failures: Record<string, number> }>;
}

export interface Entrant {
  id: number;
  name: string;
  url: string;
  judging: string;
  control: boolean;
}

export interface Pair {
  id: number;
  imitator: number;
  target: number;
  standing: Standing;
  playing: number;
  by_turn: Share[];
  fooled: Share;
}

export interface Link {
  above: number;
  below: number;
  kind: "strict" | "at_least" | "equal" | "incomparable";
}

export interface Plan {
  epsilon: number;
  alpha: number;
  turns: number;
  reply_tokens: number;
  self_querying: boolean;
  interviews: number;
  max_trials: number;
  max_tokens: number | null;
  max_cost: number | null;
  loop: { rounds: number; trials: number; revises: string } | null;
}

export interface Results {
  id: string;
  title: string;
  state: "running" | "paused" | "finished";
  message: string;
  job: string | null;
  probe_job: string | null;
  plan: Plan;
  epsilon: number;
  alpha: number;
  prompts: number;
  tokens: number;
  cost: number;
  judge: Entrant | null;
  agents: Entrant[];
  pairs: Pair[];
  ordering: { layers: number[][][]; links: Link[]; broken: [number, number, number][] };
}

export interface Trial {
  id: number;
  pair: number;
  number: number;
  arm: Arm;
  guess: Arm | null;
  failure: string;
  error: string;
  lines: Line[];
}

export type Seat = "judge" | "twin" | "imitator";

export interface Sight {
  url: string;
  mode: "twins" | "imitate" | "referee";
  state: "waiting" | "playing" | "over";
  seat: Seat | null;
  free_seat: Seat | null;
  imitator: string;
  target: string;
  turns: number;
  preparation: string | null;
  deadline: string;
  now: string;
  lines: Line[];
  may_say: boolean;
  may_guess: boolean;
  reveal: {
    arm: Arm | null;
    guess: Arm | null;
    error: string;
    talks: Partial<Record<Arm, Line[]>>;
    judge: string;
    twin: string;
  } | null;
}
