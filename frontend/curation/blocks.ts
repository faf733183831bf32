/** The probability tree of continuations, grown likeliest first. */
import { api } from "../shared/api";
import type { Schema } from "../shared/schema";
import type { Loom } from "./loom";
import type { Position } from "./types";

export const DEPTH = 6;
const [ROUNDS, PER_ROUND, TOP] = [10, 8, 40];
/** Shares of the height: less than the first is not drawn, and less than the second is not followed. */
const [VISIBLE, FOLLOWED] = [0.003, 0.012];
/** Where the model is very unsure, its likeliest tokens are stretched to fill this much of the height. */
const FILLED = 0.85;

export interface Block {
  ids: number[];
  token: string;
  text: string;
  /** The probability of the whole continuation. */
  chance: number;
  /** The probability of all that is drawn above it. */
  top: number;
}

export interface Wave {
  blocks: Block[];
  /** A block's share of the height, over its chance. */
  stretch: number;
}

export async function* grow(loom: Loom, position: Position, signal: AbortSignal): AsyncGenerator<Wave> {
  let blocks: Block[] = [];
  let stretch = 1;
  const tips: Block[] = [{ ids: [], token: "", text: "", chance: 1, top: 0 }];
  for (let round = 0; round < ROUNDS && tips.length; round++) {
    const parents = tips.sort((a, b) => b.chance - a.chance).splice(0, PER_ROUND);
    const body = { ...position, branches: parents.map((parent) => parent.ids), top: TOP };
    const answer = await api("POST /curation/trees/{tree_id}/peeks", { path: loom.ids, body, signal });
    const offered = parents.flatMap((parent, index) => inside(parent, answer.tokens[index] ?? []));
    if (!round) stretch = Math.max(1, FILLED / chanceOf(offered));
    const found = offered.filter((block) => block.chance * stretch >= VISIBLE);
    tips.push(...found.filter((block) => block.chance * stretch >= FOLLOWED && block.ids.length < DEPTH));
    blocks = [...blocks, ...found];
    yield { blocks, stretch };
  }
}

function inside(parent: Block, tokens: Schema<"curation.Branches">["tokens"][number]): Block[] {
  let top = parent.top;
  return tokens.map(([id, token, bits]) => {
    const block = {
      ids: [...parent.ids, id],
      token,
      text: parent.text + token,
      chance: parent.chance * 2 ** -bits,
      top,
    };
    top += block.chance;
    return block;
  });
}

export const chanceOf = (blocks: Block[]): number => blocks.reduce((sum, block) => sum + block.chance, 0);

export const overlap = (a: Block, b: Block): boolean => a.ids.every((id, at) => at >= b.ids.length || id === b.ids[at]);
