/** The range on show. It lives in the address, so that every view has a URL. */
import { computed, signal } from "@preact/signals";
import type { Dashboard } from "./types";

export interface Range {
  /** The last so many days, which move on at midnight. */
  days?: string;
  first?: string;
  last?: string;
  step?: string;
  zone?: string;
}

export const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const range = signal<Range>(Object.fromEntries(new URLSearchParams(location.search)));
export const zone = computed(() => range.value.zone ?? ownZone);
export const days = computed(() => (range.value.first || range.value.last ? null : Number(range.value.days) || 30));
export const search = computed(() => {
  const query = queryOf(range.value);
  return query && `?${query}`;
});

export function change(changes: Range): void {
  range.value = { ...range.value, ...changes };
  history.replaceState(null, "", location.pathname + search.value);
}

/** The same, as the API takes it. */
export const asked = computed(() => {
  const { first, last, step } = range.value;
  const dates = days.value ? { days: days.value } : { first: first || undefined, last: last || undefined };
  return { ...dates, step: (step || undefined) as Dashboard["step"] | undefined, zone: zone.value };
});

export function queryOf(fields: object): string {
  return String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value)));
}
