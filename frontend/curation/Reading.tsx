/** The current path as prose, which can be edited anywhere. */
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Props } from "./actions";
import { mountEditor } from "./editor";

export function Reading(props: Props) {
  const column = useRef<HTMLElement>(null);
  useLayoutEffect(() => mountEditor(column.current as HTMLElement, props), []);
  return <article ref={column} class="prose reading" data-unrolled={props.loom.unrolled.value} />;
}
