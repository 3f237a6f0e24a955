import { append } from "tapline/dom.js";
import { formatBeside, formatNumber, formatTime } from "tapline/format.js";

/** Each of a row's numbers as text. A stretch gives its least and its greatest. */
export function describe({ low, high }, row) {
  const spread = high.upper?.[row] - low.lower?.[row] || high.residual?.[row];
  const near = (number) => formatBeside(number, spread);
  const between = (format, lowColumn, highColumn = lowColumn) => {
    const ends = [low[lowColumn]?.[row], high[highColumn]?.[row]];
    return ends.every(Number.isFinite) ? [...new Set(ends.map((end) => format(end)))].join(" to ") : "";
  };
  return {
    time: between(formatTime, "time"),
    n: between(String, "n"),
    value: between(String, "value"),
    prediction: between(near, "prediction"),
    expected: between(near, "lower", "upper"),
    residual: between((number) => formatNumber(number, 4), "residual"),
    MSE: between((number) => formatNumber(number, 4), "mse"),
  };
}

/** `labels` renames fields. */
export function showRow(output, trace, row, labels) {
  for (const [field, text] of Object.entries(describe(trace, row))) {
    if (text === "") continue;
    const part = append(output, "span", field === "time" ? "" : `${labels[field] ?? field} `);
    append(part, "b", text).dataset.field = field;
  }
}
