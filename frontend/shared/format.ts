/** Numbers as people read them. */

export function number(value: number, digits = 1): string {
  return (Math.abs(value) < 0.5 / 10 ** digits ? 0 : value).toLocaleString("en", { maximumFractionDigits: digits });
}

export function count(value: number, noun: string): string {
  const shown = number(value, Math.abs(value) < 10 ? 2 : 1);
  return `${shown} ${noun}${shown === "1" ? "" : "s"}`;
}

export const bits = (value: number): string => count(value, "bit");

/** 2 to the power of `total`, however large. */
export function magnification(total: number): string {
  if (total < 20) return `${number(2 ** total, total < 7 ? 1 : 0)}×`;
  const power = Math.round(total * Math.log10(2) * 1000) / 1000;
  const raised = [...String(Math.floor(power))].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]).join("");
  return `${(Math.floor(10 ** (power % 1) * 10) / 10).toFixed(1)} × 10${raised}`;
}

export function excerpt(text: string, most: number): string {
  const characters = [
    ...text
      .slice(0, most * 4)
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : characters.join("");
}
