"use strict";
// One channel's plots. Users' text only ever goes into textContent.

const COLORS = {
  value: "#1f66b3", prediction: "#ef8a17", range: "#b0793a", residual: "#52606f",
  alarm: "#c62828", mse: "#1b8a6b", weights: "#6b4fbb", grid: "#edf0f4", axis: "#556373",
};

function append(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), {textContent: text, className}));
}

function decode({start, step, moves}) {
  let level = 0;
  return moves.map(move => move === null ? null : start + step * (level += move));
}

function formatNumber(number, digits = 3) {
  const size = Math.abs(number);
  const rounded = Number(number.toPrecision(digits));
  return size !== 0 && (size < 1e-3 || size >= 1e9) ? rounded.toExponential() : String(rounded);
}

function formatCount(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

function formatTime(millis) {
  return new Date(millis).toJSON()?.replace("T", " ").replace(".000", "") ?? `${millis} ms`;
}

// Room above and below, in proportion to the data however small it is or however large its offset.
function paddedRange(plot, low, high) {
  if (low === null) return [-1, 1];
  const pad = high > low ? Math.max((high - low) * 0.08, Math.abs(high) * 1e-14) : Math.abs(high) * 0.01 || 1;
  return [low - pad, high + pad];
}

// Round ticks at any scale; uPlot's own stop at 1e-16 and 1e16.
function roundTicks(plot, axis, low, high) {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find(multiple => multiple * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({length: Math.floor(high / step) - first + 1}, (_, i) => (first + i) * step);
}

function yAxis(label = tick => formatNumber(tick, 15)) {
  return {
    size: 70, incrs: (plot, axis, low, high) => [1, high - low], space: 1, splits: roundTicks,
    values: (plot, ticks) => ticks.map(tick => label(tick)),
  };
}

function xAxis(shown) {
  const incrs = Array.from({length: 45}, (_, i) => [1, 2, 5][i % 3] * 10 ** Math.floor(i / 3));
  return shown ? {size: 26, space: 80, incrs} : {size: 4, space: 80, incrs, values: () => []};
}

// A line through every sample, or the band between the extremes where the channel was thinned.
function band(label, color, {high, low}, opacity) {
  return {label, color, data: decode(high), low: low && decode(low), fill: color + opacity};
}

// A pale area with no outline, to lie behind the other lines. Blocks have no range.
function expectedRange(range) {
  return range ? [{...band("Expected range", COLORS.range, range, "38"), style: {width: 0}}] : [];
}

function drawPlot(parent, {x, lines, height, showX = true, y = yAxis(), range = paddedRange, sync, where, marks = []}) {
  const figure = append(parent, "figure");
  const caption = append(figure, "figcaption");
  const [data, series, bands] = [[x], [{}], []];
  for (const line of lines) {
    append(caption, "span", line.label).style.color = line.color;
    const style = {stroke: line.color, width: 1, points: {show: x.length === 1}, ...line.style};
    for (const numbers of line.low ? [line.data, line.low] : [line.data]) {
      data.push(numbers);
      series.push(style);
    }
    if (line.low) bands.push({series: [data.length - 2, data.length - 1], fill: line.fill});
  }
  if (marks.length > 0) append(caption, "span", "▼ Alarm").style.color = COLORS.alarm;
  const readout = append(caption, "output");
  const look = {stroke: COLORS.axis, font: "11px system-ui, sans-serif", grid: {stroke: COLORS.grid, width: 1}, ticks: {show: false}};
  const plot = new uPlot({
    width: figure.clientWidth, height, series, bands, padding: [6, 22, 0, 0], legend: {show: false},
    scales: {x: {time: false, range: (plot, low, high) => [low - 0.5, high + 0.5]}, y: {range}},
    axes: [{...look, ...xAxis(showX)}, {...look, ...y}],
    cursor: {y: false, points: {show: false}, sync: sync && {key: sync}},
    hooks: {
      drawAxes: [plot => drawAlarms(plot, marks)],
      setCursor: [({cursor: {idx}, scales}) => readout.textContent = idx === null ? "" : describe(lines, idx, where, scales.y)],
    },
  }, data, figure);
  return plot;
}

// The data is kept to about a thousandth of its spread, so more digits would be made up.
function describe(lines, index, where, {min, max}) {
  const digits = Math.min(15, 3 + Math.max(0, Math.round(Math.log10(Math.max(-min, max) / (max - min)))));
  const numbers = lines.filter(line => line.data[index] !== null).map(({data, low, format = n => formatNumber(n, digits)}) =>
    (low ? format(low[index]) + " to " : "") + format(data[index]));
  return [where(index), ...numbers].join("  ·  ");
}

function drawAlarms(plot, marks) {
  const {ctx, bbox: {left, top, width, height}} = plot;
  const size = 5 * devicePixelRatio;
  ctx.save();
  ctx.fillStyle = COLORS.alarm;
  for (const x of marks.map(n => plot.valToPos(n, "x", true)).filter(x => x >= left && x <= left + width)) {
    ctx.globalAlpha = 0.25;
    ctx.fillRect(x - size / 2, top, size, height);
    ctx.globalAlpha = 1;
    ctx.fill(new Path2D(`M${x - size} ${top - size} h${2 * size} l${-size} ${2 * size} z`));
  }
  ctx.restore();
}

function drawHistory(parent, channel, sync) {
  const time = decode(channel.time);
  const x = time.map((_, i) => channel.firstN + i * channel.span);
  const where = i => `n ${x[i].toLocaleString("en")}` + (time[i] === null ? "" : `, ${formatTime(time[i])}`);
  const fromLog = digits => exponent => formatNumber(10 ** exponent, digits);
  const common = {x, sync, where};
  return [
    drawPlot(parent, {...common, height: 130, showX: false, lines: [
      ...expectedRange(channel.range),
      band("Signal", COLORS.value, channel.value, "99"),
      {...band("Prediction", COLORS.prediction, channel.prediction, "77"), style: {alpha: 0.7}},
    ]}),
    drawPlot(parent, {...common, height: 90, showX: false, marks: channel.alarmedStretches.map(i => x[i]),
      lines: [band("Residual", COLORS.residual, channel.residual, "99")]}),
    drawPlot(parent, {...common, height: 102, y: yAxis(fromLog(2)), lines: [
      {label: "Rolling MSE, log scale", color: COLORS.mse, data: decode(channel.logMse), format: fromLog(3),
        style: {width: 1.5, spanGaps: true}},
    ]}),
  ];
}

function drawLatest(parent, channel) {
  const values = decode(channel.latestValues);
  const x = values.map((_, i) => channel.firstN + channel.samples - values.length + i);
  return drawPlot(parent, {x, height: 172, where: i => `n ${x[i]}`, lines: [
    ...expectedRange(channel.latestRange),
    {label: "Latest samples", color: COLORS.value, data: values, style: {width: 2}},
    {label: "Prediction", color: COLORS.prediction, data: decode(channel.latestPredictions), style: {width: 1.5}},
  ]});
}

function drawWeights(parent, channel) {
  const weights = decode(channel.weights);
  return drawPlot(parent, {
    x: weights.map((_, i) => i), height: 172, where: i => `weight ${i}`,
    range: (plot, low, high) => paddedRange(plot, Math.min(low, 0), Math.max(high, 0)),
    lines: [{label: "Weights", color: COLORS.weights, data: weights,
      style: {fill: COLORS.weights, paths: uPlot.paths.bars({size: [0.7, 24]})}}],
  });
}

// Returns the plots, which the caller destroys.
function drawChannel(parent, channel, index) {
  const section = append(parent, "section");
  append(section, "h2", channel.name);
  const facts = [channel.rule, formatCount(channel.samples, "sample")];
  if (channel.mse !== undefined) {
    facts.push(`MSE ${formatNumber(channel.mse)} (last value repeated: ${formatNumber(channel.lastValueMse)})`);
  }
  if (channel.span > 1) facts.push(`drawn as the extremes of every ${channel.span.toLocaleString("en")}`);
  facts.push(...Object.entries(channel.events).map(([event, count]) => `${count} ${event}`), " ");
  append(section, "span", facts.filter(Boolean).join(" · "), "facts");
  append(section, "span", formatCount(channel.alarms, "alarm"), channel.alarms > 0 ? "alarms" : "facts");
  if (channel.fitWarning) append(section, "p", channel.fitWarning, "warning");
  if (channel.note) append(section, "pre", channel.note);
  if (channel.samples === 0) return [];
  const grid = append(section, "div", "", "plots");
  const [wide, narrow] = [append(grid, "div"), append(grid, "div")];
  const plots = [...drawHistory(wide, channel, `channel ${index}`), drawLatest(narrow, channel)];
  return channel.weights ? [...plots, drawWeights(narrow, channel)] : plots;
}
