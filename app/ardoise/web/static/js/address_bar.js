// The review changes its address without loading a page. Back and Forward must still show what the address names.

let shownPath = location.pathname;

export const here = () => location.pathname + location.search;

/** @param {"pushState" | "replaceState"} how @param {string} address */
export function setAddress(how, address) {
  history[how](null, "", address);
  shownPath = location.pathname;
  // A change of language comes back to this address.
  document.querySelector(".masthead [name=back]")?.setAttribute("value", here());
}

addEventListener("popstate", () => location.pathname === shownPath || location.reload());
