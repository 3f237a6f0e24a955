import { append } from "tapline/dom.js";

const MIN_DRAG_PIXELS = 8;

/** Has mouse and fingers work a plot. `target` has point(x) and zoom(range, replace). */
export function followPointers(plot, target) {
  const { area } = plot;
  const selection = append(area, "div", "", { className: "selection", hidden: true });
  const pressed = new Map();
  let pinched = false;
  const shareOf = (event) =>
    Math.max(0, Math.min(1, (event.clientX - area.getBoundingClientRect().left) / area.clientWidth));
  const xOf = (share) => plot.range[0] + share * (plot.range[1] - plot.range[0]);

  // Each finger keeps hold of the x that it came down on.
  function pinch([a, b]) {
    const length = (a.x - b.x) / (a.now - b.now);
    if (!(length > 0 && length < Infinity)) return;
    target.zoom([a.x - a.now * length, a.x + (1 - a.now) * length], pinched);
    pinched = true;
  }

  area.onpointerdown = (event) => {
    if (event.button !== 0) return;
    const share = shareOf(event);
    area.setPointerCapture(event.pointerId);
    pinched &&= pressed.size > 0;
    pressed.set(event.pointerId, { start: share, now: share, x: xOf(share) });
    target.point(xOf(share));
  };
  area.onpointermove = (event) => {
    const press = pressed.get(event.pointerId);
    if (press) press.now = shareOf(event);
    selection.hidden = !press || pressed.size > 1 || pinched;
    if (pressed.size > 1) return pinch([...pressed.values()]);
    if (press) {
      selection.style.left = `${100 * Math.min(press.start, press.now)}%`;
      selection.style.width = `${100 * Math.abs(press.now - press.start)}%`;
    }
    target.point(xOf(shareOf(event)));
  };
  area.onpointerup = area.onpointercancel = (event) => {
    const press = pressed.get(event.pointerId);
    pressed.delete(event.pointerId);
    const dragged = !selection.hidden && Math.abs(press?.now - press?.start) * area.clientWidth >= MIN_DRAG_PIXELS;
    selection.hidden = true;
    if (dragged && event.type === "pointerup") target.zoom([press.x, xOf(press.now)].sort((a, b) => a - b));
  };
  area.ondblclick = () => target.zoom(null);
}

/** Has the keyboard work some plots. `target` also has step(rows) and magnify(factor). */
export function followKeys(element, target) {
  element.tabIndex = 0;
  element.onkeydown = (event) => {
    const stride = event.shiftKey ? 100 : 1;
    const action = {
      ArrowLeft: () => target.step(-stride),
      ArrowRight: () => target.step(stride),
      Home: () => target.step(-Infinity),
      End: () => target.step(Infinity),
      "+": () => target.magnify(4),
      "=": () => target.magnify(4),
      "-": () => target.magnify(1 / 4),
      0: () => target.zoom(null),
      Escape: () => target.zoom(null),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
}
