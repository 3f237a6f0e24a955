// One channel or group of a report.

import { append } from "tapline/dom.js";
import { appendEpisodes } from "tapline/episodes.js";
import { formatCount, formatNumber, formatOwner } from "tapline/format.js";
import { plotsOf } from "tapline/lines.js";
import { Plot } from "tapline/plot.js";
import { showRow } from "tapline/readout.js";
import { Timeline } from "tapline/timeline.js";
import { Trace } from "tapline/trace.js";

const WEIGHTS = "#6b4fbb";
const FEW_EPISODES = 5;

function facts({ rule, samples, mse, lastValueMse, trace, events }) {
  return [
    rule,
    formatCount(samples, "sample"),
    mse !== undefined && `MSE ${formatNumber(mse)} (last value repeated: ${formatNumber(lastValueMse)})`,
    trace.span > 1 && `drawn as the extremes of up to ${trace.span.toLocaleString("en")} at a time`,
    ...Object.entries(events).map(([event, count]) => `${count} ${event}`),
  ];
}

function appendRules(parent, { note, chosenRule }) {
  const table = append(parent, "pre");
  for (const line of note.trimEnd().split("\n")) {
    append(table, line.startsWith(`| ${chosenRule} `) ? "mark" : "span", `${line}\n`);
  }
}

/** A small plot of evenly spaced things, which calls back with the index pointed at. */
function appendSidePlot(parent, x, options, describe) {
  const plot = new Plot(parent, { ...options, axis: "n", height: 140, labelled: true });
  const readout = append(parent, "output", "", { ariaLive: "off" });
  let index = 0;
  const pointAt = (wanted) => {
    index = Math.max(0, Math.min(x.length - 1, wanted));
    readout.replaceChildren();
    describe(readout, index);
    plot.pointAt(x[index]);
  };
  plot.show(x, options.lines, [x[0] - 0.5, x.at(-1) + 0.5]);
  plot.area.onpointermove = plot.area.onpointerdown = (event) =>
    pointAt(Math.floor((event.offsetX / plot.area.clientWidth) * x.length));
  plot.figure.tabIndex = 0;
  plot.figure.onkeydown = ({ key }) => pointAt(index + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0));
  return plot;
}

function appendLatest(parent, { latest, isGroup }) {
  const trace = new Trace(latest, "n");
  const { lines } = plotsOf(trace, undefined, isGroup)[0];
  lines.at(-1).label = "Latest samples";
  return appendSidePlot(parent, trace.x, { lines }, (readout, row) => showRow(readout, trace, row, {}));
}

function appendWeights(parent, { weights }) {
  const style = { fill: WEIGHTS, paths: uPlot.paths.bars({ size: [0.7, 24] }), points: { show: false } };
  const options = { includesZero: true, lines: [{ label: "Weights", color: WEIGHTS, high: weights, style }] };
  return appendSidePlot(parent, [...weights.keys()], options, (readout, i) =>
    readout.append(`weight ${i}: ${weights[i]}`),
  );
}

/** Gives what it has drawn, for the caller to destroy. */
export function appendChapter(parent, channel) {
  const section = append(parent, "section", "", { className: "channel" });
  const heading = append(section, "div", "", { className: "heading" });
  append(heading, "h2", formatOwner(channel));
  append(heading, "span", facts(channel).filter(Boolean).join(" · "), { className: "facts" });
  append(heading, "span", formatCount(channel.alarms, "alarm"), {
    className: channel.alarms > 0 ? "warning" : "facts",
  });
  if (channel.rejects > 0) {
    append(section, "p", `${formatCount(channel.rejects, "reject")}, starting at ${channel.firstReject}`, {
      className: "warning",
    });
  }
  if (channel.fitWarning) append(section, "p", channel.fitWarning, { className: "warning" });
  if (channel.note) appendRules(section, channel);
  if (channel.samples === 0) return [];

  const grid = append(section, "div", "", { className: channel.weights ? "plots with-side" : "plots" });
  const [wide, narrow] = [append(grid, "div"), append(grid, "div")];
  const timeline = new Timeline(wide);
  timeline.show(channel);
  const drawn = [timeline];
  if (channel.weights && channel.latest) drawn.push(appendLatest(narrow, channel));
  if (channel.weights) drawn.push(appendWeights(narrow, channel));
  if (channel.episodes.length > 0) {
    const list = append(section, "details", "", { open: channel.episodes.length <= FEW_EPISODES });
    append(list, "summary", formatCount(channel.episodes.length, "episode"));
    list.ontoggle = () => list.childElementCount > 1 || appendEpisodes(list, channel.episodes);
  }
  return drawn;
}
