"use strict";
const RELOAD_MS = 2000;
const FOCUSABLE = "summary, a, button";
const all = (selector) => [...document.querySelectorAll(selector)];
const entries = all(".entry");
const groups = all("[name=group]");
const search = document.querySelector("[type=search]");
const chosenGroup = () => groups.find((group) => group.checked).value;

// What a search looks in: all that came from the run, and none of the page's own labels.
const SAID = "summary > b, summary > .chip, .subtitle, .line > b, .line > code, .detail, dd:not(.spent), ins, del, pre";
const texts = new Map();

function textOf(entry) {
  if (!texts.has(entry)) {
    const parts = [...entry.querySelectorAll(SAID)].map((part) => part.textContent);
    texts.set(entry, parts.join("\n").toLowerCase());
  }
  return texts.get(entry);
}

function filter() {
  const group = chosenGroup();
  const words = search.value.trim().toLowerCase();
  for (const entry of entries) {
    const inGroup = !group || entry.dataset.groups.split(" ").includes(group);
    entry.hidden = !inGroup || (words !== "" && !textOf(entry).includes(words));
  }
  document.getElementById("nothing").hidden = entries.some((entry) => !entry.hidden);
}

function filtersToAddress(event) {
  const chosen = Object.entries({ show: chosenGroup(), search: search.value }).filter(([, value]) => value);
  const address = `#${new URLSearchParams(chosen)}`;
  if (event.target === search) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  filter();
}

function reveal(part) {
  part.closest(".card").open = true;
  part.scrollIntoView({ block: "nearest" });
}

// The address holds either the filters, or the id of an entry or a step.
function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  (groups.find((group) => group.value === asked.get("show")) ?? groups[0]).checked = true;
  search.value = asked.get("search") ?? "";
  filter();
  const linked = document.getElementById(location.hash.slice(1));
  if (linked?.closest(".card")) reveal(linked);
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
    focus: partsOfCards(FOCUSABLE).find(([, part]) => part === document.activeElement)?.[0],
    isOnFilters: groups.includes(document.activeElement),
    y: scrollY,
  };
  history.scrollRestoration = "manual";
  history.replaceState(view, "");
}

function restore(view) {
  for (const [key, part] of partsOfCards("details")) part.open = view.open[key] ?? part.open;
  for (const [key, part] of partsOfCards(".shot")) part.classList.toggle("large", !!view.large[key]);
  const focused = view.isOnFilters ? groups.find((group) => group.checked) : new Map(partsOfCards(FOCUSABLE)).get(view.focus);
  focused?.focus({ preventScroll: true });
  for (const [key, part] of partsOfCards("pre")) if (view.scrolled[key]) part.scrollTop = view.scrolled[key];
  scrollTo(0, view.y);
}

function reloadUnlessBusy() {
  if (document.activeElement === search || String(getSelection())) return;
  remember();
  location.reload();
}

document.querySelector("nav").addEventListener("input", filtersToAddress);
addEventListener("click", (event) => event.target.closest(".shot")?.classList.toggle("large"));
addEventListener("hashchange", followAddress);
followAddress();
const failure = document.querySelector(".entry[open] .step.failed");
if (history.state) restore(history.state);
else if (failure && !location.hash) reveal(failure);
if ("live" in document.body.dataset) setInterval(reloadUnlessBusy, RELOAD_MS);
