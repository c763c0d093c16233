// Browsers remember a place as a distance from the top of the page, which changes as cards are laid out.
// So going back puts the link that was followed where it was, and a card that is gone to is held at the top.
const links = [...document.querySelectorAll("a")];

async function settle() {
  const place = history.state;
  for (let frame = 0; frame < 4; frame++) {
    if (place) scrollBy(0, links[place.link].getBoundingClientRect().top - place.top);
    else document.querySelector(":target")?.scrollIntoView();
    await new Promise(requestAnimationFrame);
  }
}

addEventListener("click", event => {
  const link = event.target.closest("a");
  if (link) history.replaceState({ link: links.indexOf(link), top: link.getBoundingClientRect().top }, "");
});
addEventListener("hashchange", settle);
addEventListener("load", () => history.state || settle());
