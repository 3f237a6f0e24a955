// Which lines each of a channel's plots has.

import { formatNumber } from "tapline/format.js";

const COLORS = {
  value: "#15569e",
  prediction: "#d9730d",
  range: "#b0793a",
  forecast: "#7a3fb0",
  residual: "#52606f",
  mse: "#147a5d",
};

/** Lists each plot's options and lines. A forecast's x follow the trace's. */
export function plotsOf(trace, forecast, isGroup) {
  const blank = (part) => part?.x.map(() => null) ?? [];
  const past = (column, side) => [...trace.series(column, side), ...blank(forecast)];
  const ahead = (column) => [...blank(trace), ...forecast.series(column)];
  // Dots would pass for samples.
  const dots = trace.isThinned && { points: { show: false } };
  const line = (column, label, style) =>
    trace.has(column) && {
      label,
      color: COLORS[column],
      high: past(column),
      low: trace.isThinned && past(column, "low"),
      style: { ...style, ...dots },
    };
  // The signal alone sets the scale, and is drawn last, so that nothing hides it.
  const auto = !trace.has("value");
  const area = { opacity: "38", style: { width: 0, auto, points: { show: false } } };
  const signal = [
    trace.has("lower") && {
      ...area,
      label: "Expected range",
      color: COLORS.range,
      high: past("upper"),
      low: past("lower", "low"),
    },
    forecast && { ...area, label: "", color: COLORS.forecast, high: ahead("upper"), low: ahead("lower") },
    forecast && { label: "Forecast", color: COLORS.forecast, high: ahead("prediction") },
    line("prediction", "Prediction", { auto }),
    line("value", isGroup ? "Severity; an episode opens above 1" : "Value", { width: 1.25 }),
  ];
  const logMse = trace.has("mse") && past("mse").map((mse) => (mse > 0 ? Math.log10(mse) : null));
  // A block has an MSE only at its end.
  const spanGaps = !trace.has("lower");
  return [
    { height: 190, lines: signal },
    { height: 90, lines: [line("residual", "Residual")] },
    {
      height: 80,
      yLabel: (exponent) => formatNumber(10 ** exponent),
      lines: [
        logMse && {
          label: "Rolling MSE, log scale",
          color: COLORS.mse,
          high: logMse,
          style: { width: 1.5, spanGaps, ...dots },
        },
      ],
    },
  ]
    .map((plot) => ({ ...plot, lines: plot.lines.filter(Boolean) }))
    .filter((plot) => plot.lines.length > 0);
}
