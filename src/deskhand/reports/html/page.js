"use strict";
const RELOAD_MS = 2000;
const all = (selector) => [...document.querySelectorAll(selector)];
const entries = all(".entry");
const groups = all("[name=group]");
const search = document.querySelector("[type=search]");
const chosenGroup = () => groups.find((group) => group.checked).value;

function filter() {
  const group = chosenGroup();
  const words = search.value.trim().toLowerCase();
  for (const entry of entries) {
    const inGroup = !group || entry.dataset.groups.split(" ").includes(group);
    entry.hidden = !inGroup || (words !== "" && !entry.textContent.toLowerCase().includes(words));
  }
  document.getElementById("nothing").hidden = entries.some((entry) => !entry.hidden);
}

function openLinked() {
  const entry = document.getElementById(location.hash.slice(1));
  if (entry) entry.open = true;
}

// A part is known by its place in its card, which holds while other cards are added.
function partsOfCards(selector) {
  return all(".card").flatMap((card) =>
    [card, ...card.querySelectorAll(selector)].map((part, n) => [`${card.id} ${n}`, part]),
  );
}

function remember() {
  const states = (selector, read) =>
    Object.fromEntries(partsOfCards(selector).map(([key, part]) => [key, read(part)]));
  const view = {
    open: states("details", (part) => part.open),
    large: states(".shot", (part) => part.classList.contains("large")),
    scrolled: states("pre", (part) => part.closest("details:not([open])") ? 0 : part.scrollTop),
    group: chosenGroup(),
    words: search.value,
    y: scrollY,
  };
  history.scrollRestoration = "manual";
  history.replaceState(view, "");
}

function restore(view) {
  for (const [key, part] of partsOfCards("details")) part.open = view.open[key] ?? part.open;
  for (const [key, part] of partsOfCards(".shot")) part.classList.toggle("large", !!view.large[key]);
  for (const group of groups) if (group.value === view.group) group.checked = true;
  search.value = view.words;
  filter();
  for (const [key, part] of partsOfCards("pre")) if (view.scrolled[key]) part.scrollTop = view.scrolled[key];
  scrollTo(0, view.y);
}

function reloadUnlessBusy() {
  if (document.activeElement === search || String(getSelection())) return;
  remember();
  location.reload();
}

document.querySelector("nav").addEventListener("input", filter);
addEventListener("click", (event) => event.target.closest(".shot")?.classList.toggle("large"));
addEventListener("hashchange", openLinked);
if (history.state) restore(history.state);
else openLinked();
if ("live" in document.body.dataset) setInterval(reloadUnlessBusy, RELOAD_MS);
