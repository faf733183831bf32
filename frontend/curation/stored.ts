import { effect, type Signal, signal } from "@preact/signals";

/** A signal that is kept in local storage, so it outlives the tab and is the same in every open tab. */
export function stored<T>(key: string, initial: T): Signal<T> {
  const read = (json: string | null): T => (json === null ? initial : JSON.parse(json));
  const value = signal(read(localStorage.getItem(key)));
  effect(() => {
    const json = JSON.stringify(value.value);
    if (json === JSON.stringify(initial)) localStorage.removeItem(key);
    else localStorage.setItem(key, json);
  });
  addEventListener("storage", (event) => {
    const json = localStorage.getItem(key);
    if (event.key === key && json !== JSON.stringify(value.value)) value.value = read(json);
  });
  return value;
}
