// Finds, orders and pages the channels. Only one page of them is ever drawn.

const PAGE_SIZE = 10;
const byId = id => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const names = new Intl.Collator("en", {numeric: true});
const misfit = channel => channel.mse / channel.lastValueMse || 0;
const ORDERS = {
  input: () => 0,
  alarms: (a, b) => b.alarms - a.alarms,
  fit: (a, b) => misfit(b) - misfit(a),
  name: (a, b) => names.compare(a.name, b.name),
};
let first = 0;
let plots = [];

function show(from) {
  const wanted = byId("search").value.toLowerCase();
  const found = report.channels.filter(c => c.name.toLowerCase().includes(wanted)).sort(ORDERS[byId("order").value]);
  const page = found.slice(from, from + PAGE_SIZE);
  first = from;
  byId("place").textContent = found.length === 0 ? "none" : `${from + 1}–${from + page.length} of ${found.length}`;
  byId("previous").disabled = from === 0;
  byId("next").disabled = from + PAGE_SIZE >= found.length;
  plots.forEach(plot => plot.destroy());
  byId("channels").replaceChildren();
  plots = page.flatMap((channel, index) => drawChannel(byId("channels"), channel, index));
}

byId("totals").textContent = [
  formatCount(report.channelCount, "channel") + (report.channels.length < report.channelCount
    ? ` (the ${report.channels.length.toLocaleString("en")} with most alarms are drawn)` : ""),
  formatCount(report.samples, "sample"), formatCount(report.alarms, "alarm"), formatCount(report.rejects, "reject"),
].join(" · ");
byId("search").oninput = byId("order").onchange = () => show(0);
byId("previous").onclick = () => show(first - PAGE_SIZE);
byId("next").onclick = () => show(first + PAGE_SIZE);
new ResizeObserver(() => plots.forEach(plot => {
  const width = plot.root.parentElement.clientWidth;
  if (width !== plot.width) plot.setSize({width, height: plot.height});
})).observe(byId("channels"));
show(0);
