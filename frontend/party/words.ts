const SUFFIXES: Record<string, string> = { one: "st", two: "nd", few: "rd" };
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

export const ordinal = (place: number): string => `${place}${SUFFIXES[ORDINALS.select(place)] ?? "th"}`;

/** Each name is isolated, so that one written right to left does not reorder its neighbours. */
export const listed = (names: string[]): string =>
  new Intl.ListFormat("en-GB").format(names.map((name) => `\u2068${name}\u2069`));

/** An opening, shown as leading on to something. */
export const leadingOn = (opening: string): string => `${opening.replace(/[,.:]$/, "")}…`;
