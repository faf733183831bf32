/** A token as a name for itself, with its line breaks and lone spaces in sight. */
export const spelled = (text: string): string => (text.trim() ? text : text.replaceAll(" ", "␣")).replaceAll("\n", "↵");
