import { localDate, paddedRange, xAxis, yAxis } from "tapline/axes.js";
import { append } from "tapline/dom.js";

const ALARM = "#c62828";

// A sample between two gaps has no line to show it.
function lonePoints(plot, series, showsAll) {
  if (showsAll) return null;
  const numbers = plot.data[series];
  const [first, last] = plot.series[0].idxs;
  const lone = [];
  for (let i = first; i <= last; i++) {
    if (numbers[i] !== null && (numbers[i - 1] ?? numbers[i + 1] ?? null) === null) lone.push(i);
  }
  return lone;
}

/** One plot. Each of its lines has a label, a colour, `high` and perhaps `low`, and lies over those before it. */
export class Plot {
  #chart;
  #cursor;
  #episodes = [];

  constructor(parent, { lines, axis, height, labelled, yLabel, includesZero }) {
    this.figure = append(parent, "figure");
    const caption = append(this.figure, "figcaption");
    const [series, bands] = [[{}], []];
    for (const line of lines.filter(({ label }) => label).reverse())
      append(caption, "span", line.label).style.color = line.color;
    for (const { color, low, opacity = "99", style } of lines) {
      const points = { size: 4, fill: color, space: 14, filter: lonePoints };
      const look = { stroke: color, width: 1, points, ...style };
      series.push(...(low ? [look, { ...look }] : [look]));
      if (low) bands.push({ series: [series.length - 2, series.length - 1], fill: color + opacity });
    }
    const yRange = (_, low, high) =>
      includesZero ? paddedRange(Math.min(low, 0), Math.max(high, 0)) : paddedRange(low, high);
    const options = {
      width: this.figure.clientWidth,
      height,
      series,
      bands,
      ms: 1,
      tzDate: localDate,
      padding: [8, 28, 4, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: axis === "time", range: () => this.range ?? [0, 1] }, y: { range: yRange } },
      axes: [xAxis(axis, labelled), yAxis(yLabel)],
      hooks: { drawAxes: [(chart) => this.#drawEpisodes(chart)] },
    };
    this.#chart = new uPlot(
      options,
      series.map(() => []),
      this.figure,
    );
    this.area = this.#chart.over;
    this.#cursor = append(this.area, "div", "", { className: "cursor", hidden: true });
    this.sizer = new ResizeObserver(() => this.#chart.setSize({ width: this.figure.clientWidth, height }));
    this.sizer.observe(this.figure);
  }

  /** `episodes` are pairs of where each starts and ends. */
  show(x, lines, range, episodes = []) {
    this.range = range;
    this.#episodes = episodes;
    this.#chart.setData([x, ...lines.flatMap(({ high, low }) => (low ? [high, low] : [high]))], false);
    this.#chart.setScale("x", { min: range[0], max: range[1] });
  }

  pointAt(x) {
    const share = (x - this.range[0]) / (this.range[1] - this.range[0]);
    this.#cursor.hidden = x === null || !(share >= 0 && share <= 1);
    this.#cursor.style.left = `${100 * share}%`;
  }

  destroy() {
    this.sizer.disconnect();
    this.#chart.destroy();
  }

  #drawEpisodes(chart) {
    const { ctx, bbox } = chart;
    const size = 4 * devicePixelRatio;
    const right = bbox.left + bbox.width;
    const [shade, marks] = [new Path2D(), new Path2D()];
    for (const ends of this.#episodes) {
      const [start, end] = ends.map((x) => chart.valToPos(x, "x", true));
      if (end < bbox.left || start > right) continue;
      const from = Math.max(start, bbox.left);
      shade.rect(from, bbox.top, Math.max(size / 2, Math.min(end, right) - from), bbox.height);
      if (start >= bbox.left)
        marks.addPath(new Path2D(`M${start - size} ${bbox.top - 2 * size} h${2 * size} l${-size} ${2 * size} z`));
    }
    ctx.save();
    ctx.fillStyle = ALARM;
    ctx.fill(marks);
    ctx.globalAlpha = 0.14;
    ctx.fill(shade);
    ctx.restore();
  }
}
