import type { Schema } from "../shared/schema";

export type Results = Schema<"arena.Results">;
/** What a published tournament or the example has of the results. */
export type PublicResults = Pick<Results, "state" | "epsilon" | "judge" | "agents" | "pairs" | "ordering">;
export type Pair = Schema<"arena.Cell">;
export type Share = Schema<"arena.Share">;
export type Link = Schema<"arena.Link">;
export type Trial = Schema<"arena.Transcript">;
export type Line = Schema<"arena.Line">;
export type Arm = Trial["arm"];
export type GameView = Schema<"arena.GameView">;
