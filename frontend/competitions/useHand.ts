/** An entry's hand, kept up to date, and the simple desk's moves on it. */
import { useEffect, useState } from "preact/hooks";
import { api } from "../shared/api";
import { follow } from "../shared/live";
import { type Hand, type Moves, newerHand } from "./HandDesk";

export function useHand(entryId: string, dealAfterWriting = true) {
  const [hand, setHand] = useState<Hand | null>(null);
  const [denied, setDenied] = useState(false);
  const [path, move] = [{ entry_id: entryId }, hand?.move ?? 0];
  const show = (news: Hand) => setHand((known) => newerHand(known, news));
  const snapshot = async () => show(await api("GET /competitions/entries/{entry_id}/hand", { path }));
  useEffect(() => follow("entry", entryId, { snapshot, on: { hand: show }, denied: () => setDenied(true) }), [entryId]);
  const moves: Moves = {
    deal: () => api("POST /competitions/entries/{entry_id}/hand/deal", { path, body: { move } }).then(show),
    take: (card, thenType) => {
      const body = { move, card, then_deal: !thenType };
      return api("POST /competitions/entries/{entry_id}/hand/take", { path, body }).then(show);
    },
    quote: (text, signal) => api("POST /competitions/entries/{entry_id}/hand/quote", { path, body: { text }, signal }),
    write: (text) => {
      const body = { move, text, then_deal: dealAfterWriting };
      return api("POST /competitions/entries/{entry_id}/hand/write", { path, body }).then(show);
    },
  };
  return { hand, moves, denied };
}
