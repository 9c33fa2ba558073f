// Buttons that commit money. They keep the focus while they wait, and a double click or a held
// key presses them once, even if another button has taken their place in between.

import { useLayoutEffect, useRef } from "../../vendor/preact-hooks.js";

/** The props of such a button. */
export function press(action, unavailable) {
  return {
    type: "button",
    "aria-disabled": Boolean(unavailable),
    onClick: (event) => unavailable || event.detail > 1 || action(),
    onKeyDown: (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
  };
}

/** A field's handler for Enter. A sandboxed frame may submit no form, so there is none. */
export function onEnter(action) {
  return (event) => event.key === "Enter" && !event.repeat && !event.isComposing && action();
}

/** A ref for the button that takes the focus when the one that had it has gone. */
export function useFallbackFocus() {
  const ref = useRef();
  useLayoutEffect(() => {
    const isLost = document.activeElement === document.body && document.hasFocus();
    if (isLost && ref.current !== ref.focused) ref.current?.focus({ preventScroll: true });
    ref.focused = ref.current;
  });
  return ref;
}
