// The live page's first view: what needs attention, and a way to every channel.

import { addressOf, changeAddress, linkTo } from "tapline/address.js";
import { append, appendTable, redraw } from "tapline/dom.js";
import { appendEpisodes } from "tapline/episodes.js";
import { formatCount, formatOwner } from "tapline/format.js";
import { describe } from "tapline/readout.js";
import { Trace } from "tapline/trace.js";

function appendAlarms(section, title, episodes, none) {
  append(section, "h2", title);
  if (episodes.length > 0) appendEpisodes(section, episodes, { named: true });
  else append(section, "p", none, { className: "facts" });
}

function appendChannels(parent, channels, found) {
  const rows = channels.map((channel) => ({ ...channel, ...describe(new Trace(channel.latest), 0) }));
  const columns = {
    Channel: (row, cell) => append(cell, "a", formatOwner(row), { className: "name", href: linkTo(addressOf(row)) }),
    Latest: ({ time, n }) => time || `n ${n}`,
    Value: ({ value, isGroup }) => (isGroup ? `severity ${value}` : value),
    Expected: ({ expected }) => expected,
  };
  if (rows.length > 0) appendTable(parent, columns, rows);
  if (found > rows.length)
    append(parent, "p", `The first ${rows.length} of ${found.toLocaleString("en")}. Search for the others.`, {
      className: "facts",
    });
  if (found === 0) append(parent, "p", "None.", { className: "facts" });
}

export class Overview {
  constructor(parent) {
    [this.open, this.recent, this.channels] = ["open", "recent", "channels"].map((id) =>
      append(parent, "section", "", { id }),
    );
    const heading = append(this.channels, "div", "", { className: "heading" });
    append(heading, "h2", "Channels");
    this.search = append(append(heading, "nav"), "input", "", {
      type: "search",
      placeholder: "Find a channel",
      ariaLabel: "Find a channel",
    });
    this.search.oninput = () => changeAddress({ search: this.search.value }, { replace: true });
    this.list = append(this.channels, "div");
  }

  follow(address) {
    this.search.value = address.search ?? "";
    this.path = `overview?${new URLSearchParams({ search: this.search.value })}`;
  }

  show({ status, open, recent, channels, found }) {
    const more = status.openCount > open.length ? `, the worst ${open.length}` : "";
    const title = status.openCount > 0 ? formatCount(status.openCount, "open alarm") + more : "Open alarms";
    const none = status.knowsAlarms ? "None." : "Not known yet.";
    redraw(this.open, [title, open, none], (section) => appendAlarms(section, title, open, none));
    redraw(this.recent, [recent, none], (section) => appendAlarms(section, "Recent alarms", recent, none));
    redraw(this.list, [channels, found], (list) => appendChannels(list, channels, found));
  }

  destroy() {}
}
