/** What the page came with. */
export interface Preset {
  name: string;
  url: string;
  hint: string;
  is_hosted: boolean;
  service: "completions" | "anthropic";
}

interface Boot {
  presets: Preset[];
  /** The page to return to with the new model, if any. */
  back: string;
  /** The names that the catalogue already has, in lower case. */
  names: string[];
  cap: number;
  spent: number;
}

export const boot: Boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");
