import { pageData } from "tapline/dom.js";

const clock = new Intl.DateTimeFormat("sv", { timeZone: pageData.zone, dateStyle: "short", timeStyle: "medium" });

/** The limit of a JavaScript date. */
export const MAX_TIME = 8.64e15;

export function formatNumber(number, digits = 3) {
  const rounded = Number(number.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-4 || size >= 1e15) ? rounded.toExponential() : String(rounded);
}

/** With digits enough to show a thousandth of a difference that matters. */
export function formatBeside(number, difference) {
  const extra = Math.ceil(Math.log10(Math.abs(number / difference)));
  return formatNumber(number, Number.isFinite(extra) ? Math.min(17, 4 + Math.max(0, extra)) : 15);
}

export function formatCount(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** In the page's zone, such as 2026-01-31 23:59:59.25. */
export function formatTime(millis) {
  if (!(Math.abs(millis) < MAX_TIME)) return `${millis} ms`;
  const second = Math.floor(millis / 1000) * 1000;
  const fraction = (Math.min(millis - second, 999.999) / 1000).toFixed(6).replace(/0{3}$/, "");
  return clock.format(second) + (Number(fraction) > 0 ? fraction.slice(1) : "");
}

export function formatDuration(millis) {
  const units = { d: 86400e3, h: 3600e3, min: 60e3, s: 1e3 };
  const [unit, length] = Object.entries(units).find(([, each]) => millis >= 2 * each) ?? ["s", 1e3];
  return `${formatNumber(millis / length)} ${unit}`;
}

export function formatOwner({ name, isGroup }) {
  return isGroup ? `${name} (group)` : name;
}

/** What a search compares: no case and no accents. */
export function fold(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
