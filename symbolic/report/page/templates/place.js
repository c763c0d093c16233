// On its first step back, Chromium scrolls to the anchor in the address and not to where the reader was.
addEventListener("click", event => event.target.closest("a") && history.replaceState({ top: scrollY }, ""));
addEventListener("hashchange", () => {
  if (history.state) scrollTo(history.state);
  history.replaceState(null, "");
});
