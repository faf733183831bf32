/** What the coiner's API gives. plugins/treadle_coiner/schemas.py describes it. */
import type { Job } from "../shared/Job";

export interface Setting {
  view: "home" | "search" | "lexicon" | "gaps" | "game" | "evolutions" | "evolution";
  project: string;
  item: string | null;
  editable: boolean;
  archived: boolean;
  spaces: { name: string; kind: "encoder" | "clip" }[];
  writers: string[];
  noClip: string;
}

export interface Controls {
  method: "blend" | "gumbel";
  count: number;
  shortest: number;
  longest: number;
  part: string;
  strangeness: number;
  banned: string[];
  seed?: number;
  like: string;
  rounds: number;
  title_words: number;
}

export interface Word {
  id: string;
  search_id: string | null;
  round: number;
  word: string;
  part: string;
  definition: string;
  ipa: string;
  usage: string;
  pieces: { text: string; source: string }[];
  neighbours: string[];
  fit: number;
  guessability: number | null;
  guesser: string;
  guessed: number;
  guessed_right: number;
  kept: boolean;
  score: number;
  vote: number;
}

export interface Search {
  id: string;
  url: string;
  job: Job | null;
  definition: string;
  has_picture: boolean;
  controls: Controls;
  space: string;
  leaders: { word: string; fit: number }[];
  nearest: string[];
  bans: string[][];
  words: Word[];
}

export interface Gap {
  id: string;
  words: string[];
  distance: number;
  x: number;
  y: number;
  state: "new" | "kept" | "dismissed";
}

export interface Survey {
  space: string;
  probes: number;
  found: number;
  landmarks: [string, number, number][];
  gaps: Gap[];
}

export interface Round {
  number: number;
  shares: number[];
  vocabulary: number;
  agreed: number | null;
}

export interface Evolution {
  url: string;
  job: Job | null;
  words: string[];
  game: {
    agents: number;
    rounds: number;
    network: string;
    guessability: number[];
    committed: number;
    championed: number;
    established: number | null;
    seed: number;
  };
  rounds: Round[];
}
