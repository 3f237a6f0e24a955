import { pageData } from "tapline/dom.js";
import { formatNumber, formatTime } from "tapline/format.js";

const LOOK = {
  stroke: "#556373",
  font: "11px system-ui, sans-serif",
  grid: { stroke: "#edf0f4", width: 1 },
  ticks: { show: false },
};
const ROUND_STEPS = Array.from({ length: 48 }, (_, i) => [1, 2, 5][i % 3] * 10 ** Math.floor(i / 3));
const DAY = 86400e3;

/** Makes a date whose local fields are those of the page's zone, as uPlot wants. */
export const localDate = (millis) => uPlot.tzDate(new Date(millis), pageData.zone);

/** Room above and below, in proportion to the data however small it is or however large its offset. */
export function paddedRange(low, high) {
  if (low === null) return [-1, 1];
  const pad = high > low ? Math.max((high - low) * 0.08, Math.abs(high) * 1e-14) : Math.abs(high) * 0.01 || 1;
  return [low - pad, high + pad];
}

// Round ticks at any scale; uPlot's own stop at 1e-16 and 1e16.
function roundTicks(_plot, _axis, low, high) {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

export function yAxis(label = (tick) => formatNumber(tick, 15)) {
  const values = (_plot, ticks) => ticks.map((tick) => label(tick));
  return {
    ...LOOK,
    size: 62,
    gap: 2,
    space: 1,
    incrs: (_plot, _axis, low, high) => [1, high - low],
    splits: roundTicks,
    values,
  };
}

// The time of day, with the date under the first tick of each day.
function timeLabels(_plot, ticks, _axis, _space, step) {
  const parts = ticks.map((tick) => formatTime(tick).split(" "));
  return parts.map(([date, time], i) => {
    if (step >= DAY) return date;
    return (step >= 60e3 ? time.slice(0, 5) : time) + (date === parts[i - 1]?.[0] ? "" : `\n${date}`);
  });
}

/** `kind` is "time" or "n". */
export function xAxis(kind, labelled) {
  const axis = {
    ...LOOK,
    space: 72,
    size: 36,
    gap: 2,
    ...(kind === "time" ? { values: timeLabels } : { incrs: ROUND_STEPS }),
  };
  return labelled ? axis : { ...axis, size: 4, values: () => [] };
}
