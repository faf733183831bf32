import type { Schema } from "../shared/schema";

export type Word = Schema<"coiner.WordOut">;
export type Search = Schema<"coiner.SearchOut">;
export type Controls = Omit<Search["controls"], "seed"> & { seed?: number };
export type Gap = Schema<"coiner.GapOut">;
export type Survey = Schema<"coiner.SurveyOut">;
export type Evolution = Schema<"coiner.EvolutionOut">;

/** What the page tells its script. */
export interface Setting {
  view: "home" | "search" | "lexicon" | "gaps" | "game" | "evolutions" | "evolution";
  project: string;
  item: string | null;
  editable: boolean;
  archived: boolean;
  /** A guest may only use the demo. */
  guest: boolean;
  /** Only on the pages that let you choose one. */
  models: Schema<"coiner.ModelChoices"> | null;
  noPictureModel: string;
}
