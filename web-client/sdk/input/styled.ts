/** `all: initial` keeps the page's own styles off it. */
export function styled(tag: string, style: string): HTMLElement {
  const element = document.createElement(tag);
  element.style.cssText = `all:initial;position:absolute;cursor:inherit;${style}`;
  return element;
}
