/** A token as a name for itself, with its line breaks and lone spaces in sight. */
export const spelled = (text: string): string =>
  (text.trim() ? text : text.replace(/[^\S\n]/g, "␣")).replaceAll("\n", "↵");

/** A draft that begins with a line break shows it as a sign, so that cards line up. */
export const opening = (text: string): string => text.replace(/^\s*\n\s*/, "¶ ").trimStart();

/** The items of a list that someone typed with commas between. */
export const commaSeparated = (text: string): string[] =>
  text
    .split(",")
    .map((each) => each.trim())
    .filter(Boolean);
