import type { Schema } from "../shared/schema";

export type Dashboard = Schema<"admin.DashboardOut">;
export type Panel = Schema<"admin.PanelOut">;
export type Cell = Panel["rows"][number][number];
