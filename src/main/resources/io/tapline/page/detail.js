// The live page's view of one channel or group.

import { append, redraw } from "tapline/dom.js";
import { appendEpisodes } from "tapline/episodes.js";
import { formatOwner } from "tapline/format.js";
import { appendViewControls, Timeline } from "tapline/timeline.js";

const MAX_LISTED = 100;

export class Detail {
  constructor(parent, owner) {
    this.path = `channel?${new URLSearchParams({ name: owner.name, ...(owner.isGroup && { group: true }) })}`;
    const section = append(parent, "section", "", { className: "channel" });
    const heading = append(section, "div", "", { className: "heading" });
    append(heading, "a", "‹ Overview", { href: "#" });
    append(heading, "h2", formatOwner(owner));
    this.note = append(heading, "span", "", { className: "facts" });
    this.showView = appendViewControls(append(heading, "nav"));
    this.plots = append(section, "div");
    this.episodes = append(section, "div");
  }

  follow(address) {
    this.showView(address);
    if (this.channel) this.timeline?.show(this.channel);
  }

  show(channel) {
    const hasSamples = "n" in channel.trace.high;
    this.channel = hasSamples ? channel : null;
    this.note.textContent = channel.searching ? "looking for earlier results…" : hasSamples ? "" : "no recent results";
    if (hasSamples) {
      this.timeline ??= new Timeline(this.plots);
      this.timeline.show(channel);
    }
    const latest = channel.episodes.slice(-MAX_LISTED).reverse();
    redraw(this.episodes, latest, (list) => latest.length > 0 && appendEpisodes(list, latest, { named: true }));
  }

  destroy() {
    this.timeline?.destroy();
  }
}
