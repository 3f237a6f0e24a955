import { addressOf, linkTo } from "tapline/address.js";
import { append, appendTable } from "tapline/dom.js";
import { formatCount, formatDuration, formatNumber, formatOwner, formatTime } from "tapline/format.js";

const MAX_BLAMED = 3;

/** The address that shows an episode with some of what came before and after. */
function closeUp(episode) {
  const { start, end = start } = episode;
  const samples = Math.max(50, end.n - start.n);
  return { ...addressOf(episode), around: `${start.n - samples}~${end.n + samples}` };
}

function lasted({ start, end, accepted }, cell) {
  if (!end) return append(cell, "span", "still open", { className: "open" });
  const length = end.time > start.time ? formatDuration(end.time - start.time) : formatCount(end.n - start.n, "sample");
  return accepted ? `${length}, then taken as normal` : length;
}

/** Lists episodes. With `named`, each says whose it is. */
export function appendEpisodes(parent, episodes, { named = false } = {}) {
  const columns = {
    ...(named && {
      Channel: (episode, cell) =>
        append(cell, "a", formatOwner(episode), { className: "name", href: linkTo(addressOf(episode)) }),
    }),
    Opened: (episode, cell) =>
      append(cell, "a", episode.start.time === undefined ? `n ${episode.start.n}` : formatTime(episode.start.time), {
        href: linkTo(closeUp(episode)),
      }),
    Reason: ({ reason }) => reason,
    Severity: ({ severity }) => formatNumber(severity),
    Lasted: lasted,
    ...(episodes.some(({ blame }) => blame.length > 0) && {
      Blame: ({ blame }, cell) => {
        for (const [i, { name, share }] of blame.slice(0, MAX_BLAMED).entries()) {
          append(cell, "a", name, { className: "name", href: linkTo({ channel: name }) });
          cell.append(` ${Math.round(100 * share)}%${i + 1 < Math.min(blame.length, MAX_BLAMED) ? ", " : ""}`);
        }
      },
    }),
  };
  appendTable(parent, columns, episodes);
}

export const worstFirst = (a, b) => b.severity - a.severity;
