/** A text as what it is made of: passages of paths in the tree, and typed strings. Offsets are in UTF-16 units. */

export interface Passage {
  node: number;
  start: number;
  end: number;
}

export type Piece = Passage | string;

export const lengthOf = (piece: Piece): number => (typeof piece === "string" ? piece.length : piece.end - piece.start);

export function slice(pieces: Piece[], from: number, to = Number.POSITIVE_INFINITY): Piece[] {
  const found: Piece[] = [];
  let offset = 0;
  for (const piece of pieces) {
    const [start, end] = [Math.max(0, from - offset), Math.min(lengthOf(piece), to - offset)];
    offset += lengthOf(piece);
    if (start >= end) continue;
    if (typeof piece === "string") found.push(piece.slice(start, end));
    else found.push({ node: piece.node, start: piece.start + start, end: piece.start + end });
  }
  return found;
}

/** Without empty pieces, and with neighbours that continue each other as one. */
export function joined(pieces: Piece[]): Piece[] {
  const found: Piece[] = [];
  for (const piece of pieces.filter(lengthOf)) {
    const last = found.at(-1);
    if (typeof piece === "string" && typeof last === "string") found[found.length - 1] = last + piece;
    else if (
      typeof piece === "object" &&
      typeof last === "object" &&
      last.node === piece.node &&
      last.end === piece.start
    )
      found[found.length - 1] = { ...last, end: piece.end };
    else found.push(piece);
  }
  return found;
}
