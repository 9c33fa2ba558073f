// Values that last as long as the tab, reloads included.

import { useLayoutEffect, useReducer } from "../vendor/preact-hooks.js";

const PREFIX = "fairjack.console.";
const watchers = new Set();

export function stored(name) {
  return JSON.parse(sessionStorage.getItem(PREFIX + name));
}

/** Null forgets the value. */
export function store(name, value) {
  if (value === null) sessionStorage.removeItem(PREFIX + name);
  else sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  for (const redraw of watchers) redraw();
}

export function useStored(name) {
  const [, redraw] = useReducer((count) => count + 1, 0);
  useLayoutEffect(() => {
    watchers.add(redraw);
    return () => watchers.delete(redraw);
  }, []);
  return stored(name);
}
