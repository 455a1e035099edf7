// The address after "#" is `/collection/view?parameters`. It holds all that a view shows.

export function here() {
  const [path, query] = location.hash.slice(1).split(/\?(.*)/s);
  const [collection, view] = path.split("/").slice(1).map(decoded);
  return { collection, view, params: Object.fromEntries(new URLSearchParams(query)) };
}

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function address(collection, view, params = {}) {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== "");
  const query = new URLSearchParams(given).toString();
  return `#/${encodeURIComponent(collection)}/${view}${query && "?"}${query}`;
}

/** Another view of the clustering that is shown. */
export function link(view, params) {
  const now = here();
  return address(now.collection, view, { run: now.params.run, ...params });
}

/** This view, with some parameters changed. Null removes one. */
export function changed(params) {
  const now = here();
  return address(now.collection, now.view, { ...now.params, ...params });
}

/** Shows an address, afresh if it is the present one. */
export function go(hash = location.hash) {
  if (hash !== location.hash) push(hash);
  dispatchEvent(new Event("navigated"));
}

/** Records in the address what the view has already drawn. */
export function remember(params) {
  replace(changed(params));
}

export const push = (hash) => history.pushState(null, "", absolute(hash));
export const replace = (hash) => history.replaceState(null, "", absolute(hash));

// In a notebook's frame, a bare "#..." would resolve against the notebook's own address.
const absolute = (hash) => location.href.split("#")[0] + hash;

export const ids = (list) => (list ? list.split(",").map(Number) : []);
