// Which cards the address of a review's page asks for.

/** @param {string} path @param {Record<string, string> | URLSearchParams} query */
export const withQuery = (path, query) => `${path}?${new URLSearchParams(query)}`.replace(/\?$/, "");

/**
 * An empty skill is the deck's remaining skill, but an empty deck or tag is none.
 * @param {URLSearchParams} asked
 * @returns {Record<string, string>}
 */
export function selectionIn(asked) {
  const names = ["deck", "tag", "skill"].filter((name) => (name === "skill" ? asked.has(name) : asked.get(name)));
  return Object.fromEntries(names.map((name) => [name, String(asked.get(name))]));
}

/**
 * The review's query, as the API takes it. The device keeps the review's cards and actions under it.
 * @param {string} address
 */
export function reviewQuery(address) {
  const asked = new URL(address, location.href).searchParams;
  const since = asked.get("cram");
  return String(new URLSearchParams({ ...selectionIn(asked), ...(since === null ? {} : { since }) }));
}
