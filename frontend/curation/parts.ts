/** A text as what it is made of: passages of paths in the tree, and typed strings. Offsets are in UTF-16 units. */

export interface Passage {
  node: number;
  start: number;
  end: number;
}

export type Part = Passage | string;

export const lengthOf = (part: Part): number => (typeof part === "string" ? part.length : part.end - part.start);

export function slice(parts: Part[], from: number, to = Number.POSITIVE_INFINITY): Part[] {
  const found: Part[] = [];
  let offset = 0;
  for (const part of parts) {
    const [start, end] = [Math.max(0, from - offset), Math.min(lengthOf(part), to - offset)];
    offset += lengthOf(part);
    if (start >= end) continue;
    if (typeof part === "string") found.push(part.slice(start, end));
    else found.push({ node: part.node, start: part.start + start, end: part.start + end });
  }
  return found;
}

/** Without empty parts, and with neighbours that continue each other as one. */
export function joined(parts: Part[]): Part[] {
  const found: Part[] = [];
  for (const part of parts.filter(lengthOf)) {
    const last = found.at(-1);
    if (typeof part === "string" && typeof last === "string") found[found.length - 1] = last + part;
    else if (typeof part === "object" && typeof last === "object" && last.node === part.node && last.end === part.start)
      found[found.length - 1] = { ...last, end: part.end };
    else found.push(part);
  }
  return found;
}
