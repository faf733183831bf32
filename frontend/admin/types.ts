export type Cell = string | number | null;

export interface Panel {
  key: string;
  title: string;
  summary: string;
  chart: "lines" | "bars" | "ranks" | "heat" | "figures" | "none";
  columns: string[];
  rows: Cell[][];
  charted: string[];
  problem: string;
}

export interface Dashboard {
  first: string;
  last: string;
  step: string;
  panels: Panel[];
}
