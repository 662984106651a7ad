// Shows one step of one finding at a time. The address holds the view, and names the finding by its
// fingerprint, so a reload or a link leads to the same fault in a later report too. The reader's marks
// are in the browser's storage. Users' text is only ever set as text.
"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const findingsById = new Map();

// The fingerprints of look-alikes differ only in a count, so one takes another's when that is gone.
// They go by the code around them instead, and the last that is left still answers to that name.
function nameFindings() {
  const stemOf = (finding) => finding.id.split(":")[0];
  const repeated = new Set(report.findings.filter((finding) => !finding.id.endsWith(":1")).map(stemOf));
  for (const finding of report.findings) {
    finding.longId = [stemOf(finding), finding.entries[0].after, finding.entries[0].guard].join(":");
    if (findingsById.has(finding.longId)) finding.longId += `:${finding.id}`;
    if (repeated.has(stemOf(finding))) finding.id = finding.longId;
    findingsById.set(finding.id, finding).set(finding.longId, finding);
  }
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

const prose = (text) => text.split("`").map((part, i) => (i % 2 ? element("code", "", part) : part));
const placeOf = (step) => `${step.file}:${step.line}`;
const faultOf = (path) => path.steps[path.fault];

// A list is one stop for the Tab key: its current item.
function setCurrent(node, isCurrent) {
  if (isCurrent) node.setAttribute("aria-current", "true");
  else node.removeAttribute("aria-current");
  node.tabIndex = isCurrent && node.parentNode?.parentNode === byId("findings") ? 0 : -1;
  return node;
}

// Marks

const STORAGE_PREFIX = "tenure-mark ";

// A mark was given to the exits that were there, so a finding that has gained one is unmarked.
function loadMark(finding) {
  try {
    const kept = JSON.parse(localStorage.getItem(STORAGE_PREFIX + finding.id) ??
      localStorage.getItem(STORAGE_PREFIX + finding.longId));
    finding.mark = kept?.exits >= finding.entries.length ? kept.mark : "unmarked";
  } catch {
    finding.mark ??= "unmarked";
  }
}

function toggleMark(mark) {
  const { finding } = position();
  if (!finding) return;
  finding.mark = finding.mark === mark ? "unmarked" : mark;
  show();
  try {
    const kept = { mark: finding.mark, exits: finding.entries.length };
    localStorage.setItem(STORAGE_PREFIX + finding.id, JSON.stringify(kept));
  } catch {
    notify("This browser keeps nothing for this page, so the marks last only until it is closed.");
  }
}

const falseFindings = () => report.findings.filter((finding) => finding.mark === "false");

// The file as --write-baseline lays it out, with the entries of the baseline that was in use.
function baselineText() {
  const old = JSON.parse(report.baseline.text ?? "{}");
  const lists = {
    findings: [...(old.findings ?? []), ...falseFindings().flatMap((finding) => finding.entries)],
    errors: old.errors ?? [],
    skipped: old.skipped ?? report.baseline.skipped,
  };
  const pair = ([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  const line = (entry) => `\n    {${Object.entries(entry).map(pair).join(", ")}}`;
  const parts = Object.entries(lists).map(([name, list]) => `"${name}": [${list.map(line).sort()}\n  ]`);
  return `{\n  ${[pair(report.baseline.version), ...parts].join(",\n  ")}\n}\n`;
}

function saveBaseline() {
  const download = document.createElement("a");
  download.href = URL.createObjectURL(new Blob([baselineText()], { type: "application/json" }));
  download.download = report.baseline.name.split("/").pop();
  download.click();
  notify(report.baseline.text
    ? `Put the saved file in the place of \`${report.baseline.name}\`. It has that file's entries too.`
    : `Put the saved file in the folder where the check ran, and pass \`--baseline ${report.baseline.name}\`.`);
}

// The view, and its address

const FILTERS = ["filter", "rank", "tier", "mark"];
let view = {};

const addressOf = (parts) => "#" + new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
const startOf = (finding) => ({ finding: finding?.id, path: 0, step: 0 });

function matches(finding) {
  const words = (view.filter ?? "").toLowerCase().split(/\s+/);
  return words.every((word) => finding.text.includes(word)) &&
    ["rank", "tier", "mark"].every((key) => !view[key] || view[key] === finding[key]);
}

function position() {
  const finding = findingsById.get(view.finding);
  const path = finding?.paths[+view.path] ?? finding?.paths[0];
  return { finding, path, step: path?.steps[+view.step] ? +view.step : 0 };
}

// The back button returns to the previous finding, not through each step and keystroke.
function go(change, isNewEntry) {
  view = { ...view, ...change };
  show();
  try {
    history[isNewEntry ? "pushState" : "replaceState"](null, "", addressOf(view));
  } catch {
    // Browsers refuse many changes in a row, as when a key is held.
  }
}

function readAddress() {
  view = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  for (const key of FILTERS) {
    byId(key).value = view[key] ?? "";
    if (byId(key).selectedIndex < 0) byId(key).value = view[key] = "";
  }
  view.finding ??= report.findings.find(matches)?.id;
  show();
}

function changeFilter() {
  for (const key of FILTERS) view[key] = byId(key).value;
  const { finding } = position();
  go(finding && matches(finding) ? {} : startOf(report.findings.find(matches)));
}

// The next step in that direction that is not inside a call made from here, or -1.
function stepOver(by) {
  const { path, step } = position();
  let i = step + by;
  while (path?.steps[i]?.depth > path?.steps[step].depth) i += by;
  return path?.steps[i] ? i : -1;
}

function stepInto() {
  const { path, step } = position();
  return path?.steps[step + 1]?.depth > path?.steps[step].depth ? step + 1 : -1;
}

function goToStep(step) {
  if (step >= 0) go({ step });
}

function moveFinding(by) {
  let i = report.findings.indexOf(position().finding) + by;
  while (report.findings[i] && !matches(report.findings[i])) i += by;
  if (!report.findings[i]) return;
  const hasFocus = byId("findings").contains(document.activeElement);
  go(startOf(report.findings[i]), true);
  if (hasFocus) report.findings[i].link.focus();
}

function link(change, className, ...children) {
  const node = element("a", className, ...children);
  node.href = addressOf(change);
  node.tabIndex = -1;
  node.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(change, change.finding !== view.finding);
  });
  return node;
}

const stepLink = (step, ...rest) => link({ finding: view.finding, path: view.path, step }, ...rest);

// Showing

function notify(text) {
  byId("notice").hidden = !text;
  byId("notice").replaceChildren(...prose(text));
}

// Scrolls one box, and none around it, as little as brings the node into it.
function reveal(box, node) {
  const outer = box.getBoundingClientRect(), inner = node.getBoundingClientRect();
  box.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.top - box.clientHeight));
}

function showList(current) {
  let count = 0;
  for (const finding of report.findings) {
    const item = finding.link.parentNode, isMatch = matches(finding);
    count += isMatch;
    if (item.hidden === isMatch) item.hidden = !isMatch;
    if (item.dataset.mark !== finding.mark) item.dataset.mark = finding.mark;
  }
  const before = byId("findings").querySelector("[aria-current]");
  if (before) setCurrent(before, false);
  if (current && setCurrent(current.link, true).checkVisibility()) reveal(byId("findings"), current.link);
  const total = report.findings.length, falseCount = falseFindings().length;
  const isFiltered = FILTERS.some((key) => view[key]);
  byId("count").textContent = `${isFiltered ? `${count} of ` : ""}${total} finding${total === 1 ? "" : "s"}`;
  byId("save").hidden = !falseCount;
  byId("save").textContent = `Save ${falseCount} false as a baseline`;
}

// The runs of lines that the path touches in one file.
function linesToShow(path, file) {
  const lines = report.files[file];
  const shown = new Set();
  for (const step of path.steps.filter((other) => other.file === file)) {
    shown.add(step.line);
    for (const direction of [-1, 1])
      for (let n = 1; n <= 200 && step.line + n * direction in lines; n++)
        shown.add(step.line + n * direction);
  }
  return [...shown].sort((a, b) => a - b);
}

function sourceRows({ path, step: at }) {
  const current = path.steps[at];
  const rows = [];
  let last = 0;
  for (const line of linesToShow(path, current.file)) {
    if (last && line > last + 1) rows.push(element("div", "row", element("span", "number", "⋮")));
    last = line;
    const row = element("div", "row", element("span", "number", String(line)));
    if (line === current.line) {
      const [before, marked, after] = current.parts;
      row.append(before, element("mark", "", marked), after);
      row.classList.toggle("fault", at === path.fault);
    } else {
      row.append(report.files[current.file][line] ?? "");
    }
    rows.push(row);
    path.steps.forEach((step, i) => {
      if (step.file !== current.file || step.line !== line) return;
      const style = i === path.fault ? "label fault" : "label";
      rows.push(setCurrent(stepLink(i, style, `${i + 1}. `, ...prose(step.message)), i === at));
    });
  }
  return rows;
}

function showSource(at) {
  const source = byId("source");
  source.firstChild.replaceChildren(...sourceRows(at));
  source.scrollTo(0, 0);
  const mark = source.querySelector("mark");
  const box = source.getBoundingClientRect(), marked = mark.getBoundingClientRect();
  const gutter = mark.parentNode.firstChild.offsetWidth, margin = source.clientWidth / 8;
  const overhang = marked.right - box.left - source.clientWidth;
  source.scrollTo(overhang > 0 ? Math.min(overhang + margin, marked.left - box.left - gutter) : 0,
    marked.top - box.top - source.clientHeight / 2.5);
  // In a low window the page scrolls too.
  source.scrollIntoView({ block: "nearest" });
}

function showPatch(lines) {
  byId("patch").hidden = !lines;
  const styles = { "+": "added", "-": "removed" };
  byId("patch").lastChild.replaceChildren(...(lines ?? []).map((line) => element("span", styles[line[0]] ?? "", line + "\n")));
}

function pathOption(path, i, paths) {
  const exits = paths.filter(faultOf).length;
  const name = !faultOf(path) ? `Affected places (${path.steps.length})`
    : `${exits > 1 ? `Exit ${i + 1} of ${exits}` : "The fault"}, line ${faultOf(path).line}`;
  return new Option(name, i);
}

function showControls(at) {
  const focused = document.activeElement;
  byId("previous").disabled = stepOver(-1) < 0;
  byId("next").disabled = stepOver(1) < 0;
  byId("into").hidden = !at.path.steps.some((step) => step.depth);
  byId("into").disabled = stepInto() < 0;
  if (focused.disabled) byId("source").focus({ preventScroll: true });
  byId("path").hidden = at.finding.paths.length < 2;
  byId("path").replaceChildren(...at.finding.paths.map(pathOption));
  byId("path").value = at.finding.paths.indexOf(at.path);
  byId("place").textContent = placeOf(at.path.steps[at.step]);
  for (const mark of ["real", "false"]) byId(mark).setAttribute("aria-pressed", at.finding.mark === mark);
}

function showSteps({ path, step: at }) {
  byId("steps").replaceChildren(...path.steps.map((step, i) => {
    const node = stepLink(i, "", ...prose(step.message), " ", element("span", "place", placeOf(step)));
    node.style.marginLeft = `${step.depth * 1.5}em`;
    return element("li", "", setCurrent(node, i === at));
  }));
  reveal(byId("steps"), byId("steps").children[at]);
}

function show() {
  const at = position(), { finding } = at;
  showList(finding);
  byId("finding").hidden = !finding;
  if (!finding) {
    notify(view.finding ? "The finding that this address names is not in this report: it has been mended, set aside or changed."
      : report.findings.length ? "No finding matches the filter." : "");
    return;
  }
  notify("");
  byId("headline").replaceChildren(element("span", "kind", finding.kind), " ", ...prose(finding.message));
  const advice = [["note", at.path.note], ["note", finding.affected], ["help", at.path.help]];
  byId("advice").replaceChildren(...prose(advice.filter(([, text]) => text).map((pair) => pair.join(": ")).join("\n")));
  showControls(at);
  showPatch(finding.patch);
  showSteps(at);
  showSource(at);
}

// Starting

function addToList(finding) {
  const exits = finding.entries.length;
  const tags = [finding.rank, finding.tier !== "default" && finding.tier, exits > 1 && `${exits} exits`, finding.patch && "patch"];
  finding.link = link(startOf(finding), "", element("span", "kind", finding.kind), " ", ...prose(finding.message), " ",
    element("span", "place", `${placeOf(faultOf(finding.paths[0]))} in ${finding.function} `),
    ...tags.filter(Boolean).flatMap((tag) => [element("span", "tag", tag), " "]));
  finding.text = [finding.link.textContent, ...(finding.affected ? finding.paths.at(-1).steps.map(placeOf) : [])].join(" ").toLowerCase();
  byId("findings").append(element("li", "", finding.link));
}

byId("summary").textContent = report.summary;
byId("gaps").hidden = !report.gaps;
byId("gaps").open = !report.findings.length;
byId("gaps").lastChild.textContent = report.gaps;
byId("filters").hidden = !report.findings.length;
nameFindings();
report.findings.forEach(loadMark);
report.findings.forEach(addToList);
for (const key of ["rank", "tier"]) {
  const values = new Set(report.findings.map((finding) => finding[key]));
  byId(key).append(...[...values].map((value) => new Option(value)));
  byId(key).hidden = values.size < 2;
}

const actions = {
  previous: () => goToStep(stepOver(-1)),
  next: () => goToStep(stepOver(1)),
  into: () => goToStep(stepInto()),
  real: () => toggleMark("real"),
  false: () => toggleMark("false"),
  save: saveBaseline,
};
const keys = new Map(Object.entries({
  ArrowLeft: actions.previous, ArrowRight: actions.next, i: actions.into, r: actions.real, f: actions.false,
  k: () => moveFinding(-1), j: () => moveFinding(1), "/": () => byId("filter").focus(),
}));
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
for (const key of FILTERS) byId(key).addEventListener("input", changeFilter);
byId("path").addEventListener("input", () => go({ path: +byId("path").value, step: 0 }));
byId("patch").addEventListener("toggle", () => position().finding && showSource(position()));
addEventListener("keydown", (event) => {
  const isInList = byId("findings").contains(event.target);
  let action = keys.get((isInList && { ArrowUp: "k", ArrowDown: "j" }[event.key]) || event.key);
  if (event.target === byId("filter")) action = event.key === "Enter" && (() => position().finding?.link.focus());
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
addEventListener("popstate", readAddress);
addEventListener("resize", () => position().finding && showSource(position()));
addEventListener("storage", () => {
  report.findings.forEach(loadMark);
  show();
});
readAddress();
