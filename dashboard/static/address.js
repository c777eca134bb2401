// Streamlit makes a step in the browser's history of each change of address, and one click on the menu changes both the
// page and its analysis. Back would then lead to an address that was never shown. So one action makes one step.

const NAMES_NOTHING = /^(\?example=1)?$/;

export function stepOncePerAction(signal) {
  let start; // the address at the visitor's last action; null once that has made its step
  for (const type of ["pointerdown", "keydown", "change", "drop"]) {
    addEventListener(type, () => (start = new URL(location)), { capture: true, signal });
  }
  addEventListener("popstate", () => (start = null), { signal });
  history.pushState = (state, title, address) => {
    const { pathname } = new URL(address, location);
    // Only an action leads to another page, so one came before this script did.
    if (start === undefined && pathname !== location.pathname) start = new URL(location);
    // An example that has just become a saved analysis is still the same place.
    const isSame = start?.pathname === pathname && NAMES_NOTHING.test(start.search);
    if (!start || isSame) return history.replaceState(state, title, address);
    history.replaceState(state, title, start);
    History.prototype.pushState.call(history, state, title, address);
    start = null;
  };
  signal.addEventListener("abort", () => delete history.pushState);
}
