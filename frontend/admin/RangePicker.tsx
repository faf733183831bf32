import { change, days, ownZone, range, zone } from "./range";
import type { Dashboard } from "./types";

const PRESETS = { 1: "Today", 7: "7 days", 30: "30 days", 90: "90 days", 365: "A year" };
const STEPS = ["hour", "day", "week", "month"];
const ZONES = [...new Set([ownZone, "UTC", zone.value, ...Intl.supportedValuesOf("timeZone")])];

export function RangePicker({ dashboard }: { dashboard: Dashboard | null }) {
  const ends = { first: range.value.first ?? dashboard?.first, last: range.value.last ?? dashboard?.last };
  const end = (side: "first" | "last", label: string) => (
    <input
      type="date"
      aria-label={label}
      min="2000-01-01"
      max="2099-12-31"
      value={ends[side]}
      onChange={({ currentTarget: field }) => {
        if (field.value && field.validity.valid) change({ ...ends, [side]: field.value, days: undefined });
      }}
    />
  );
  return (
    <div class="row range">
      <div class="grow">
        {Object.entries(PRESETS).map(([count, label]) => (
          <button
            key={count}
            type="button"
            class="plain"
            aria-pressed={days.value === Number(count)}
            onClick={() => change({ days: count, first: undefined, last: undefined, step: undefined })}
          >
            {label}
          </button>
        ))}
      </div>
      {end("first", "From")}
      {end("last", "To")}
      <select
        aria-label="Step"
        value={range.value.step ?? dashboard?.step}
        onChange={({ currentTarget }) => change({ step: currentTarget.value })}
      >
        {STEPS.map((step) => (
          <option key={step} value={step}>
            By {step}
          </option>
        ))}
      </select>
      <select
        aria-label="Time zone"
        value={zone.value}
        onChange={({ currentTarget }) => change({ zone: currentTarget.value })}
      >
        {ZONES.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </div>
  );
}
