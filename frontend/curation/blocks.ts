/** The probability tree of continuations, grown likeliest first. */
import type { Loom } from "./loom";
import type { Alternative } from "./types";

export const DEPTH = 6;
const [ROUNDS, PER_ROUND, TOP] = [10, 8, 40];
/** Shares of the whole: less than the first is not drawn, and less than the second is not followed. */
const [VISIBLE, FOLLOWED] = [0.003, 0.012];

export interface Block {
  ids: number[];
  token: string;
  text: string;
  /** Of the whole continuation, as is `top`, the probability that lies above it. */
  chance: number;
  top: number;
}

export interface Wave {
  blocks: Block[];
  passingBits: number;
}

export async function* grow(loom: Loom, position: object, signal: AbortSignal): AsyncGenerator<Wave> {
  let blocks: Block[] = [];
  const tips: Block[] = [{ ids: [], token: "", text: "", chance: 1, top: 0 }];
  for (let round = 0; round < ROUNDS && tips.length; round++) {
    const parents = tips.sort((a, b) => b.chance - a.chance).splice(0, PER_ROUND);
    const body = { ...position, branches: parents.map((parent) => parent.ids), top: TOP };
    const answer = await loom.call<{ tokens: Alternative[][]; passing_bits: number }>("POST", "/peeks", body, signal);
    const found = parents.flatMap((parent, index) => inside(parent, answer.tokens[index] ?? []));
    tips.push(...found.filter((block) => block.chance >= FOLLOWED && block.ids.length < DEPTH));
    blocks = [...blocks, ...found];
    yield { blocks, passingBits: answer.passing_bits };
  }
}

function inside(parent: Block, tokens: Alternative[]): Block[] {
  let top = parent.top;
  const blocks = tokens.map(([id, token, bits]) => {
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
  return blocks.filter((block) => block.chance >= VISIBLE);
}

export const overlap = (a: Block, b: Block): boolean => a.ids.every((id, at) => at >= b.ids.length || id === b.ids[at]);
