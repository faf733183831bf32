/** The current path as prose, which can be edited anywhere. */
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Props } from "./actions";
import { mountEditor } from "./editor";

export function TextColumn(props: Props) {
  const column = useRef<HTMLElement>(null);
  useLayoutEffect(() => mountEditor(column.current as HTMLElement, props), []);
  return <article ref={column} class="prose reading" data-whole={props.loom.wholeText.value} />;
}
