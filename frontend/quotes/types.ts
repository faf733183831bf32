/** Short names for the API's types. */
import type { Schema } from "../shared/schema";

export type Answer = Schema<"quotes.Answer">;
export type Batch = Schema<"quotes.BatchOut">;
export type Comparison = Schema<"quotes.Comparison">;
export type Point = Schema<"quotes.Point">;
export type Preview = Schema<"quotes.Preview">;
export type QueuedQuote = Schema<"quotes.QueuedQuote">;
export type Quote = Schema<"quotes.QuoteOut">;
export type Recipe = Schema<"quotes.Recipe">;
export type Report = Schema<"quotes.Report">;
export type Share = Schema<"quotes.Share">;
export type State = Schema<"quotes.ClassifierOut">;
export type MethodName = State["method"]["name"];
