// The keys of the live page.

function isElsewhere({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.closest("input[type=text], dialog") !== null;
}

/** A button keeps the focus after a click, and the browser would let the space bar press it again. */
export function takeSpaceBar(onPress: () => void): void {
  const take = (event: KeyboardEvent): void => {
    if (event.key !== " " || isElsewhere(event)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "keydown" && !event.repeat) onPress();
  };
  addEventListener("keydown", take, { capture: true });
  addEventListener("keyup", take, { capture: true });
}

/** In a box, Ctrl-Z goes on undoing the typing. */
export function takeUndoKey(onPress: () => void): void {
  addEventListener("keydown", (event) => {
    if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || event.shiftKey || isElsewhere(event))
      return;
    event.preventDefault();
    onPress();
  });
}
