/** Stops touches on an element from scrolling, zooming, selecting or opening a menu. */
export function guardTouches(element: HTMLElement, signal: AbortSignal): void {
  element.style.touchAction = 'none';
  // Safari on iOS zooms and magnifies whatever `touch-action` says.
  for (const name of ['touchstart', 'gesturestart', 'contextmenu', 'selectstart'])
    element.addEventListener(name, (event) => event.preventDefault(), { signal, passive: false });
}
