// All that a page shows is in its address, so that back, reload and a copied link restore it.

const listeners = [];

export function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function linkTo(state) {
  const given = Object.entries(state).filter(([, value]) => (value ?? "") !== "");
  return `#${new URLSearchParams(given)}`;
}

/** With `replace`, back skips this step, as it should one key of many. */
export function changeAddress(changes, { replace = false } = {}) {
  const link = linkTo({ ...readAddress(), ...changes });
  if (link === (location.hash || "#")) return;
  history[replace ? "replaceState" : "pushState"](null, "", link);
  for (const listener of listeners) listener(readAddress());
}

/** Calls back now, and at every change. */
export function followAddress(listener) {
  listeners.push(listener);
  addEventListener("popstate", () => listener(readAddress()));
  listener(readAddress());
}

export function ownerIn({ channel, group }) {
  return (channel ?? group) === undefined ? null : { name: channel ?? group, isGroup: group !== undefined };
}

export function addressOf({ name, isGroup }) {
  return { [isGroup ? "group" : "channel"]: name };
}
