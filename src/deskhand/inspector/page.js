"use strict";
const POLL_MS = 300;
const POINTING_MS = 60;
const TYPING_MS = 150;
const COPIED_MS = 1500;
const PAGE_ROWS = 15;
const SVG = "http://www.w3.org/2000/svg";
const ANSWERS = {
  target: { yes: ["pass", "found"], no: ["fail", "not found"], unsure: ["", "no element"] },
  claim: { yes: ["pass", "true"], no: ["fail", "false"], unsure: ["inconclusive", "unsure"] },
};
const part = (id) => document.getElementById(id);

let nodes = [];
let tags = {};
let kept = null;
let pointed = null;
let matched = [];
let failedStep = "";
let appProblem = "";

// The token leaves the address, so that it is in no history or picture of the screen.
function takeToken() {
  if (!location.hash) return;
  sessionStorage.token = location.hash.slice(1);
  history.replaceState(null, "", "/");
}

async function call(name, given = {}) {
  const headers = { Authorization: `Bearer ${sessionStorage.token}` };
  const response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(given) }).catch(() => {
    throw new Error("The inspector has ended.");
  });
  if (response.status === 403) throw new Error(await response.text());
  const data = await response.json();
  if (!response.ok) throw new Error(data.error);
  return data;
}

// Runs some work a moment after it was last asked for. One runs at a time, so the latest wins.
function soon(ms, work) {
  let timer;
  let queue = Promise.resolve();
  let isWaiting = false;
  const enqueue = () => {
    if (isWaiting) return;
    isWaiting = true;
    queue = queue.then(() => {
      isWaiting = false;
      return work();
    });
  };
  return () => {
    clearTimeout(timer);
    timer = setTimeout(enqueue, ms);
  };
}

function make(tag, attributes = {}, ...children) {
  const made = tag === "rect" ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// What is drawn again loses its focus and its selection, so only a change is drawn.
const drawn = new Map();
function fill(id, data, children = (text) => [text]) {
  const key = JSON.stringify(data);
  if (drawn.get(id) !== key) part(id).replaceChildren(...children(data));
  drawn.set(id, key);
}

const chip = (status, text) => make("span", { class: "chip", "data-status": status }, text);
const quiet = (lines) => lines.map((line) => make("div", { class: "quiet" }, line));

function showProblem(text) {
  fill("problem", text);
  part("problem").hidden = !text;
}

function showApps({ apps = [], pid = null }) {
  const options = apps.map((app) => [`${app.name} (${app.pid})`, app.pid]);
  if (!apps.some((app) => app.pid === pid)) options.unshift(["Choose an app", ""]);
  fill("apps", [options, pid], () => options.map(([text, value]) => new Option(text, value, false, value === pid)));
  part("apps").hidden = !apps.length;
}

function showPause(pause) {
  part("pause").hidden = !pause;
  part("again").hidden = !pause?.step;
  fill("pause-title", pause?.title ?? "");
  fill("pause-lines", pause?.lines.join("\n") ?? "");
  failedStep = pause?.step ?? "";
}

function showSteps({ steps = [], yaml = "", python = "" }) {
  fill("steps", steps, () =>
    steps.map((step) => {
      const doubt = step.effect === "unconfirmed" ? [chip("inconclusive", step.effect)] : [];
      return make("li", {}, chip(step.status, step.status), ...doubt, step.label, ...quiet(step.lines));
    }),
  );
  fill("yaml", yaml);
  fill("python", python);
  part("code").hidden = !yaml;
}

function showPicture(view) {
  part("picture").toggleAttribute("hidden", !view.tags?.picture);
  fill("note", view.note ?? "");
  if (!view.picture) return;
  const [width, height] = view.picture.size;
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` })) {
    part("picture").setAttribute(name, value);
  }
  part("pixels").setAttribute("href", `data:image/png;base64,${view.picture.png}`);
}

function showTree(fresh) {
  nodes = fresh;
  const rows = document.createDocumentFragment();
  for (const node of nodes) {
    const row = make("div", { id: `node-${node.id}`, role: "treeitem", "aria-level": node.depth + 1 }, node.line);
    row.style.setProperty("--depth", node.depth);
    row.node = node;
    rows.append(row);
  }
  part("tree").replaceChildren(rows);
  const isThere = (id) => nodes.some((node) => node.id === id);
  kept = isThere(kept) ? kept : null;
  pointed = isThere(pointed) ? pointed : null;
  highlight();
  describeSoon();
  trySoon();
}

function highlight() {
  for (const row of part("tree").children) {
    row.classList.toggle("pointed", row.node.id === pointed);
    row.classList.toggle("matched", matched.includes(row.node.id));
    row.ariaSelected = row.node.id === kept;
  }
  if (kept === null) part("tree").removeAttribute("aria-activedescendant");
  else part("tree").setAttribute("aria-activedescendant", `node-${kept}`);
  const outlines = (ids, kind) =>
    nodes
      .filter((node) => node.box && ids.includes(node.id))
      .map(({ box: [x, y, width, height] }) => make("rect", { x, y, width, height, class: kind }));
  part("boxes").replaceChildren(...outlines([pointed ?? kept], "chosen"), ...outlines(matched, "matched"));
}

function reveal(id) {
  const [tree, row] = [part("tree"), part(`node-${id}`)];
  if (!row) return;
  const [outer, inner] = [tree, row].map((box) => box.getBoundingClientRect());
  tree.scrollTop += Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.top - tree.clientHeight, 0);
}

function point(id) {
  if (id === pointed) return;
  pointed = id;
  highlight();
  describeSoon();
}

function keep(id) {
  [kept, pointed] = [id, null];
  highlight();
  reveal(id);
  describeSoon();
}

// The smallest element under the pointer. An open menu lies over all else.
function idAt(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(part("picture").getScreenCTM().inverse());
  const under = nodes.filter(({ box }) => box && x >= box[0] && y >= box[1] && x < box[0] + box[2] && y < box[1] + box[3]);
  under.sort((a, b) => a.popup - b.popup || b.box[2] * b.box[3] - a.box[2] * a.box[3]);
  return under.at(-1)?.id ?? null;
}

function offer(step) {
  part("step").value = step;
  part("step").focus();
}

const describeSoon = soon(POINTING_MS, async () => {
  const id = pointed ?? kept;
  const element = id === null ? null : await call("element", { id }).catch((error) => ({ line: error.message, steps: [] }));
  if (id !== (pointed ?? kept)) return;
  part("element").hidden = !element;
  part("hint").hidden = !!element;
  if (!element) return;
  fill("line", element.line);
  for (const id of ["words", "selector"]) {
    fill(id, element[id] ?? "(none picks it alone)");
    part(id).nextElementSibling.hidden = !element[id];
  }
  fill("suggestions", element.steps, (steps) => steps.map((step) => make("button", { type: "button" }, step)));
});

const trySoon = soon(TYPING_MS, async () => {
  const text = part("try").value.trim();
  const trial = text && nodes.length ? await call("try", { text }).catch((error) => ({ error: error.message })) : {};
  if (text !== part("try").value.trim()) return;
  const kinds = ["target", "claim"].filter((kind) => trial[kind]);
  fill("trial", trial, () => [
    ...(trial.error ? [make("dt", {}, "Error"), make("dd", { "data-status": "error" }, trial.error)] : []),
    ...kinds.flatMap((kind) => {
      const { answer, lines } = trial[kind];
      return [make("dt", {}, `As a ${kind}`), make("dd", {}, chip(...ANSWERS[kind][answer]), lines[0] ?? "", ...quiet(lines.slice(1)))];
    }),
  ]);
  const found = [...new Set(kinds.flatMap((kind) => trial[kind].ids))];
  if (String(found) !== String(matched)) reveal(found[0]);
  matched = found;
  highlight();
});

async function refresh() {
  const view = await call("view", { known: Object.values(tags), showing: kept }).catch((error) => ({ problem: error.message }));
  tags = view.tags ?? {};
  fill("caption", view.caption ?? "");
  showProblem(appProblem || view.problem || "");
  showApps(view);
  showPause(view.pause);
  showSteps(view);
  showPicture(view);
  if (view.nodes || (!view.tags && nodes.length)) showTree(view.nodes ?? []);
}

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, POLL_MS);
}

function moveInTree(event) {
  const at = nodes.findIndex((node) => node.id === kept);
  const parent = nodes.findLastIndex((node, index) => index < at && node.depth < nodes[at].depth);
  const child = nodes[at + 1]?.depth > (nodes[at]?.depth ?? -1) ? at + 1 : at;
  const moves = { ArrowDown: at + 1, ArrowUp: at - 1, ArrowLeft: parent, ArrowRight: child, PageDown: at + PAGE_ROWS, PageUp: at - PAGE_ROWS, Home: 0, End: nodes.length };
  if (!(event.key in moves) || !nodes.length) return;
  event.preventDefault();
  keep(nodes[Math.min(Math.max(moves[event.key], 0), nodes.length - 1)].id);
}

async function runStep(event) {
  event.preventDefault();
  const [box, button] = [part("step"), part("run").querySelector("button")];
  if (box.readOnly || !box.value.trim()) return;
  [box.readOnly, button.textContent] = [true, "Running…"];
  fill("refusal", "");
  try {
    const result = await call("step", { text: box.value });
    // The picture goes back to the front window, which the step may have opened.
    keep(null);
    showSteps(result);
    if (result.passed) box.value = "";
  } catch (error) {
    fill("refusal", error.message);
  }
  [box.readOnly, button.textContent] = [false, "Run"];
}

async function chooseApp() {
  const pid = Number(part("apps").value);
  appProblem = pid ? await call("open", { pid }).then(() => "", (error) => error.message) : "";
  drawn.delete("apps");
}

async function copy(id) {
  const said = await navigator.clipboard.writeText(part(id).textContent).then(() => "Copied", () => "The browser would not copy it");
  fill("copied", said);
  setTimeout(() => fill("copied", ""), COPIED_MS);
}

part("picture").addEventListener("pointermove", (event) => {
  point(idAt(event));
  reveal(pointed);
});
part("picture").addEventListener("click", (event) => keep(idAt(event)));
part("tree").addEventListener("pointermove", (event) => point(event.target.node?.id ?? null));
part("tree").addEventListener("click", (event) => event.target.node && keep(event.target.node.id));
part("tree").addEventListener("keydown", moveInTree);
for (const id of ["picture", "tree"]) part(id).addEventListener("pointerleave", () => point(null));
part("try").addEventListener("input", trySoon);
part("run").addEventListener("submit", runStep);
part("apps").addEventListener("change", chooseApp);
part("suggestions").addEventListener("click", (event) => event.target.matches("button") && offer(event.target.textContent));
part("again").addEventListener("click", () => offer(failedStep));
part("continue").addEventListener("click", () => call("continue").catch((error) => showProblem(error.message)));
addEventListener("click", (event) => event.target.dataset?.copies && copy(event.target.dataset.copies));
addEventListener("hashchange", takeToken);
takeToken();
poll();
