import { effect, type Signal, signal } from "@preact/signals";

/** A signal whose value outlives the page. */
export function stored<T>(storage: Storage, key: string, initial: T): Signal<T> {
  const kept = storage.getItem(key);
  const value = signal<T>(kept === null ? initial : JSON.parse(kept));
  effect(() => storage.setItem(key, JSON.stringify(value.value)));
  return value;
}
