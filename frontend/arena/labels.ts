/** Results as people read them. */
import type { Pair, PublicResults } from "./types";

export const nameOf = (results: PublicResults, id: number): string =>
  results.agents.find((agent) => agent.id === id)?.name ?? "";

export const claimOf = (results: PublicResults, pair: Pair): string =>
  `${nameOf(results, pair.imitator)} ≥ ${nameOf(results, pair.target)}`;

export const percent = (part: number, whole = 1): string => (whole ? `${Math.round((100 * part) / whole)}%` : "–");

export const range = ([low, high]: [number, number]): string => `${Math.floor(100 * low)}–${Math.ceil(100 * high)}%`;

export const dollars = (cost: number): string => `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`;

export const MEANINGS = {
  supported: "The judge is right at most ½ + ε of the time, so the imitator passes.",
  provisional:
    "The imitator passes, but this judge has yet to catch the scripted control. Until then it is left out of the layers.",
  refuted: "The judge is right more than ½ + ε of the time, so the imitator does not pass.",
  undecided: "There is not enough evidence either way. That does not mean equal.",
  vacuous:
    "The imitator passes only because the judge is blind, or wrong more often than chance allows, so it is left out of the layers.",
};
