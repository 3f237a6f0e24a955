import { MAX_TIME } from "tapline/format.js";

function decode(columns) {
  const entries = Object.entries(columns).map(([name, text]) => [
    name,
    new Float64Array(Uint8Array.fromBase64(text).buffer),
  ]);
  return Object.fromEntries(entries);
}

/** A channel's rows along an axis. A row is one sample, or the extremes of a stretch of them. */
export class Trace {
  /** The axis is "time" if that is wanted and the times can tell the rows apart, and else "n". */
  constructor({ high, low, afterGaps }, wanted = "time") {
    this.isThinned = low !== undefined;
    this.high = decode(high);
    this.low = low ? decode(low) : this.high;
    const { time, n = [] } = this.low;
    this.hasTimes = time?.every((each) => Math.abs(each) < MAX_TIME) && 2 * new Set(time).size >= time.length;
    this.axis = wanted === "time" && this.hasTimes ? "time" : "n";
    const starts = this.low[this.axis];
    this.order = Array.from(n, (_, row) => row).sort((a, b) => starts[a] - starts[b]);
    this.#layOut(new Set(this.axis === "time" ? afterGaps : []));
  }

  // A stretch is drawn level from its first sample to its last, and a gap as a point with no row.
  #layOut(afterGaps) {
    this.x = [];
    this.rows = [];
    const put = (x, row) => {
      this.x.push(Math.max(x, this.x.at(-1) ?? x));
      this.rows.push(row);
    };
    this.order.forEach((row, place) => {
      const start = this.low[this.axis][row];
      if (place > 0 && (afterGaps.has(row) || this.#followsStrayTime(place))) put((this.x.at(-1) + start) / 2, null);
      put(start, row);
      if (this.isThinned) put(this.high[this.axis][row], row);
    });
  }

  // A sample with a wrong clock lies far from the others, and must not be joined to them.
  #followsStrayTime(place) {
    const [before, row, next] = this.order.slice(place - 1, place + 2);
    const time = this.low[this.axis];
    return row !== before + 1 && time[row] - time[before] > 100 * (time[next] - time[row]);
  }

  /** Leaves out the rows up to an x. */
  after(x) {
    this.order = this.order.filter((row) => this.low[this.axis][row] > x);
    this.#layOut(new Set());
    return this;
  }

  /** The part of the axis that holds some counts of samples, if it has any of them. */
  rangeOf([from, to]) {
    const rows = this.order.filter((row) => this.high.n[row] >= from && this.low.n[row] <= to);
    return rows.length > 0 ? [this.low[this.axis][rows[0]], this.high[this.axis][rows.at(-1)]] : undefined;
  }

  has(column) {
    return column in this.high;
  }

  /** One number for each of `x`, or null. */
  series(column, side = "high") {
    const numbers = this[side][column] ?? [];
    return this.rows.map((row) => (Number.isFinite(numbers[row]) ? numbers[row] : null));
  }

  /** The place in `order` of the row that holds an x, or else is nearest. */
  placeOf(x) {
    const [starts, ends] = [this.low[this.axis], this.high[this.axis]];
    let [first, last] = [0, this.order.length - 1];
    while (first < last) {
      const middle = (first + last + 1) >> 1;
      if (starts[this.order[middle]] <= x) first = middle;
      else last = middle - 1;
    }
    return starts[this.order[first + 1]] - x < x - ends[this.order[first]] ? first + 1 : first;
  }

  /** The middle of the row at a place, or of the nearest that there is. */
  xAt(place) {
    const row = this.order[Math.max(0, Math.min(this.order.length - 1, place))];
    return (this.low[this.axis][row] + this.high[this.axis][row]) / 2;
  }
}
