// The report: finds, orders and pages the channels. Only one page of them is ever drawn.

import { changeAddress, followAddress, ownerIn } from "tapline/address.js";
import { appendChapter } from "tapline/chapter.js";
import { append, redraw, pageData as report } from "tapline/dom.js";
import { appendEpisodes, worstFirst } from "tapline/episodes.js";
import { fold, formatCount } from "tapline/format.js";
import { appendViewControls } from "tapline/timeline.js";

const PAGE_SIZE = 10;
const WORST_LISTED = 10;
const names = new Intl.Collator("en", { numeric: true });
const misfit = (channel) => channel.mse / channel.lastValueMse || 0;
const ORDERS = new Map([
  ["", ["Input order", () => 0]],
  ["alarms", ["Most alarms first", (a, b) => b.alarms - a.alarms]],
  ["rejects", ["Most rejects first", (a, b) => b.rejects - a.rejects]],
  ["fit", ["Worst fit first", (a, b) => misfit(b) - misfit(a)]],
  ["name", ["By name", (a, b) => names.compare(a.name, b.name)]],
]);
const [top, main] = ["top", "main"].map((id) => document.getElementById(id));
const LIST = { page: null, channel: null, group: null };

function totals({ channelCount, groupCount, channels, samples, alarms, rejects, zone }) {
  return [
    formatCount(channelCount, "channel"),
    groupCount > 0 && formatCount(groupCount, "group"),
    channels.length < channelCount + groupCount &&
      `the ${channels.length.toLocaleString("en")} with most alarms are drawn`,
    formatCount(samples, "sample"),
    formatCount(alarms, "alarm"),
    formatCount(rejects, "reject"),
    `times in ${zone}`,
  ];
}

function appendSettings() {
  const section = append(main, "section", "", { id: "settings" });
  append(section, "h2", "Settings to paste");
  append(section, "pre", report.settings);
  append(section, "p", `${report.legend} The chosen rule is marked in each table.`, { className: "facts" });
}

function appendWorst(parent, found) {
  const episodes = found.flatMap((channel) => channel.episodes).sort(worstFirst);
  if (episodes.length === 0) return;
  const section = append(parent, "section", "", { id: "alarms" });
  append(
    section,
    "h2",
    episodes.length > WORST_LISTED ? `The worst ${WORST_LISTED} of ${formatCount(episodes.length, "alarm")}` : "Alarms",
  );
  appendEpisodes(section, episodes.slice(0, WORST_LISTED), { named: true });
}

function find(address) {
  const owner = ownerIn(address);
  const wanted = fold((address.search ?? "").trim());
  const [, compare] = ORDERS.get(address.order) ?? ORDERS.get("");
  return report.channels
    .filter(({ name, isGroup }) =>
      owner ? name === owner.name && isGroup === owner.isGroup : fold(name).includes(wanted),
    )
    .sort(compare);
}

append(top, "span", totals(report).filter(Boolean).join(" · "), { className: "facts", id: "totals" });
const nav = append(top, "nav");
const all = append(nav, "a", "All channels", { href: "#" });
const search = append(nav, "input", "", { type: "search", placeholder: "Find a channel", ariaLabel: "Find a channel" });
const order = append(nav, "select", "", { ariaLabel: "Order" });
for (const [value, [label]] of ORDERS) append(order, "option", label, { value });
const showView = appendViewControls(nav);
const previous = append(nav, "button", "‹", { ariaLabel: "Previous page" });
const place = append(nav, "span", "", { id: "place" });
const next = append(nav, "button", "›", { ariaLabel: "Next page" });
search.oninput = () => changeAddress({ ...LIST, search: search.value }, { replace: search.value.length > 1 });
order.onchange = () => changeAddress({ ...LIST, order: order.value });
if (report.settings) appendSettings();
const chapters = append(main, "div");
let drawn = [];

followAddress((address) => {
  const found = find(address);
  const page = Math.max(1, Math.min(Math.ceil(found.length / PAGE_SIZE), Math.trunc(address.page) || 1));
  const from = (page - 1) * PAGE_SIZE;
  const shown = found.slice(from, from + PAGE_SIZE);
  search.value = address.search ?? "";
  order.value = ORDERS.has(address.order) ? address.order : "";
  all.hidden = !ownerIn(address);
  place.textContent = found.length === 0 ? "none" : `${from + 1}–${from + shown.length} of ${found.length}`;
  Object.assign(previous, { disabled: page === 1, onclick: () => changeAddress({ page: page - 1 }) });
  Object.assign(next, { disabled: from + PAGE_SIZE >= found.length, onclick: () => changeAddress({ page: page + 1 }) });
  showView(address);
  redraw(chapters, [address.search, address.order, address.axis, page, ownerIn(address)], () => {
    for (const each of drawn) each.destroy();
    if (!ownerIn(address)) appendWorst(chapters, found);
    else scrollTo(0, 0);
    drawn = shown.flatMap((channel) => appendChapter(chapters, channel));
  });
  for (const each of drawn) each.redraw?.();
});
