import type { Body, Schema } from "../shared/schema";

export type DeskState = Schema<"competitions.Desk">;
export type OpenDraw = Schema<"competitions.OpenDraw">;
export type Step = Schema<"competitions.Step">;
export type Estimate = Schema<"competitions.Estimate">;
export type Row = Schema<"competitions.Row">;
export type Standings = Schema<"competitions.Standings">;
export type Replay = Schema<"competitions.Replay">;
export type Declaration = Required<Omit<Body<"POST /competitions/entries/{entry_id}/draw">, "move">>;
export type Choice = Omit<Body<"POST /competitions/entries/{entry_id}/decide">, "move">;
