import { changeAddress, readAddress } from "tapline/address.js";
import { append } from "tapline/dom.js";
import { followKeys, followPointers } from "tapline/gestures.js";
import { plotsOf } from "tapline/lines.js";
import { Plot } from "tapline/plot.js";
import { showRow } from "tapline/readout.js";
import { Trace } from "tapline/trace.js";

const AXIS_HEIGHT = 32;
const timelines = new Set();
const UNZOOMED = { time: null, n: null, around: null };
const pairIn = (text) => text?.split("~").map(Number);
let cursor = null;

/** A channel's plots over one axis. All on a page share their zoom and their cursor. */
export class Timeline {
  #plots = [];

  constructor(parent) {
    this.readout = append(parent, "output");
    this.frame = append(parent, "div", "", {
      className: "timeline",
      role: "application",
      ariaLabel: "Plots. Arrow keys read them.",
    });
    followKeys(this.frame, this);
    this.frame.onfocus = () => this.readout.removeAttribute("aria-live");
    this.frame.onblur = () => this.readout.setAttribute("aria-live", "off");
    this.frame.onblur();
    timelines.add(this);
  }

  /** Draws a channel's data, or new data in place of the old. */
  show({ trace, forecast, episodes, isGroup }) {
    this.trace = new Trace(trace, readAddress().axis ?? "time");
    const { axis, x } = this.trace;
    const ahead = forecast && new Trace(forecast, axis);
    this.forecast = ahead?.axis === axis && ahead.x.at(-1) > x.at(-1) ? ahead.after(x.at(-1)) : undefined;
    this.x = [...x, ...(this.forecast?.x ?? [])];
    this.labels = isGroup ? { value: "severity" } : {};
    this.episodes = episodes.map(({ start, end }) => [start[axis], end?.[axis] ?? Math.max(start[axis], x.at(-1))]);
    this.options = plotsOf(this.trace, this.forecast, isGroup);
    this.#buildPlots();
    this.redraw();
  }

  #buildPlots() {
    const { axis } = this.trace;
    const layout = JSON.stringify([axis, this.options.map(({ lines }) => lines.map(({ label }) => label))]);
    if (layout === this.layout) return;
    this.layout = layout;
    for (const plot of this.#plots) plot.destroy();
    this.frame.replaceChildren();
    this.#plots = this.options.map((options, i) => {
      const labelled = i === this.options.length - 1;
      const plot = new Plot(this.frame, {
        ...options,
        axis,
        labelled,
        height: options.height + (labelled ? AXIS_HEIGHT : 0),
      });
      followPointers(plot, this);
      return plot;
    });
  }

  /** Takes up the zoom in the address. */
  redraw() {
    const ends = this.episodes.flat().filter((x) => x > this.x.at(-1));
    const [first, last] = [this.x[0], Math.max(this.x.at(-1), ...ends)];
    const margin = (last - first) / 200 || 1;
    this.whole = [first - margin, last + margin];
    const address = readAddress();
    const zoom = pairIn(address[this.trace.axis]) ?? (address.around && this.trace.rangeOf(pairIn(address.around)));
    this.range = zoom?.[0] < zoom?.[1] ? zoom : this.whole;
    this.#plots.forEach((plot, i) => {
      plot.show(this.x, this.options[i].lines, this.range, this.episodes);
    });
    this.#showCursor();
  }

  point(x) {
    cursor = { axis: this.trace.axis, x };
    for (const timeline of timelines) timeline.#showCursor();
  }

  zoom(range, replace = false) {
    const showsAll = !range || (range[0] <= this.whole[0] && range[1] >= this.whole[1]);
    if (showsAll) changeAddress(UNZOOMED, { replace });
    else if (range[1] - range[0] > 0.01) changeAddress({ [this.trace.axis]: range.join("~") }, { replace });
  }

  step(rows) {
    const x = this.trace.xAt(this.trace.placeOf(this.#pointed() ?? this.range[1]) + rows);
    const half = (this.range[1] - this.range[0]) / 2;
    if (x < this.range[0] || x > this.range[1]) this.zoom([x - half, x + half], true);
    this.point(x);
  }

  magnify(factor) {
    const middle = this.#pointed() ?? (this.range[0] + this.range[1]) / 2;
    this.zoom(this.range.map((end) => middle + (end - middle) / factor));
  }

  destroy() {
    timelines.delete(this);
    for (const plot of this.#plots) plot.destroy();
  }

  #pointed() {
    return cursor?.axis === this.trace.axis && cursor.x >= this.range[0] && cursor.x <= this.range[1] ? cursor.x : null;
  }

  // With no cursor here, it reads out the latest sample in view.
  #showCursor() {
    const x = this.#pointed();
    const trace = this.forecast && x !== null && x > this.trace.x.at(-1) ? this.forecast : this.trace;
    const place = trace.placeOf(x ?? this.range[1]);
    this.readout.replaceChildren();
    showRow(this.readout, trace, trace.order[place], trace === this.trace ? this.labels : { prediction: "forecast" });
    for (const plot of this.#plots) plot.pointAt(x === null ? null : trace.xAt(place));
  }
}

/** Adds the buttons that act on every timeline, and gives a function that brings them up to date. */
export function appendViewControls(parent) {
  const axis = append(parent, "select", "", {
    ariaLabel: "Axis",
    onchange: () => changeAddress({ axis: axis.value === "n" ? "n" : null }),
  });
  append(axis, "option", "By time", { value: "time" });
  append(axis, "option", "By sample", { value: "n" });
  const zoomOut = append(parent, "button", "Zoom out", { onclick: () => changeAddress(UNZOOMED) });
  return (address) => {
    axis.value = address.axis ?? "time";
    zoomOut.disabled = !Object.keys(UNZOOMED).some((key) => key in address);
  };
}
