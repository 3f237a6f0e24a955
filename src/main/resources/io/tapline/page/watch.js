// The live page: asks for what the address names, again and again.

import { followAddress, ownerIn } from "tapline/address.js";
import { Detail } from "tapline/detail.js";
import { append, pageData, redraw } from "tapline/dom.js";
import { formatCount, formatDuration } from "tapline/format.js";
import { Overview } from "tapline/overview.js";

const REFRESH_MILLIS = 1000;
const TIMEOUT_MILLIS = 10e3;
const QUIET_MILLIS = 60e3;
const [top, main] = ["top", "main"].map((id) => document.getElementById(id));
const totals = append(top, "span", "", { className: "facts" });
const status = append(top, "span", "Connecting…", { id: "status", role: "status" });
const title = document.title;
let view;
let timer;

function showStatus(text, isTrouble) {
  if (status.textContent !== text) status.textContent = text;
  status.classList.toggle("trouble", isTrouble);
}

function showProgress({ problem, behind, quietMillis, openCount, channelCount }) {
  document.title = openCount > 0 ? `(${openCount}) ${title}` : title;
  totals.textContent = `${channelCount.toLocaleString("en")} channels and groups · ${formatCount(openCount, "open alarm")} · times in ${pageData.zone}`;
  if (problem) showStatus(`${problem} This may be out of date.`, true);
  else if (behind > 0) showStatus(`Behind by ${formatCount(behind, "record")}`, true);
  else if (quietMillis === undefined) showStatus("No results yet", true);
  else if (quietMillis > QUIET_MILLIS) showStatus(`No result for ${formatDuration(quietMillis)}`, true);
  else showStatus("Live", false);
}

async function refresh() {
  const [asker, path] = [view, view.path];
  const answer = await fetch(path, { signal: AbortSignal.timeout(TIMEOUT_MILLIS) })
    .then((response) => response.json())
    .catch(() => null);
  if (asker !== view || path !== view.path) return;
  clearTimeout(timer);
  timer = setTimeout(refresh, answer?.searching ? REFRESH_MILLIS / 4 : REFRESH_MILLIS);
  if (answer === null) return showStatus("tapline watch does not answer. This may be out of date.", true);
  showProgress(answer.status);
  view.show(answer);
}

followAddress((address) => {
  const owner = ownerIn(address);
  const asked = view?.path;
  redraw(main, owner, () => {
    view?.destroy();
    view = owner ? new Detail(main, owner) : new Overview(main);
  });
  view.follow(address);
  if (view.path !== asked) refresh();
});
