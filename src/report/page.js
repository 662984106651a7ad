// Shows one step of one finding at a time. The address (#FINDING.STEP) is the only state, so a link
// or the back button leads to the same view. Users' text is only ever set as text.
"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function prose(text) {
  return text.split("`").map((part, i) => (i % 2 ? element("code", "", part) : part));
}

const addressOf = (finding, step) => `#${finding + 1}.${step + 1}`;
const placeOf = (step) => `${step.file}:${step.line}`;

function link(finding, step, className, ...children) {
  const node = element("a", className, ...children);
  node.href = addressOf(finding, step);
  return node;
}

function position() {
  const [finding, step] = location.hash.slice(1).split(".").map((n) => n - 1);
  if (!report.findings[finding]) return { finding: 0, step: 0 };
  return { finding, step: report.findings[finding].steps[step] ? step : 0 };
}

function markIf(isCurrent, node) {
  if (isCurrent) node.setAttribute("aria-current", "true");
  return node;
}

// The runs of lines that the path touches in the file of the current step.
function linesToShow(finding, file) {
  const lines = report.files[file];
  const shown = new Set();
  for (const step of finding.steps.filter((other) => other.file === file)) {
    shown.add(step.line);
    for (const direction of [-1, 1])
      for (let n = 1; n <= 200 && step.line + n * direction in lines; n++)
        shown.add(step.line + n * direction);
  }
  return [...shown].sort((a, b) => a - b);
}

function sourceRows(at) {
  const finding = report.findings[at.finding];
  const current = finding.steps[at.step];
  const rows = [];
  let last = 0;
  for (const line of linesToShow(finding, current.file)) {
    if (last && line > last + 1) rows.push(element("div", "row", element("span", "number", "⋮")));
    last = line;
    const row = element("div", "row", element("span", "number", String(line)));
    if (line === current.line) {
      const [before, marked, after] = current.parts;
      row.append(before, element("mark", "", marked), after);
      row.classList.toggle("fault", at.step === finding.fault);
    } else {
      row.append(report.files[current.file][line] ?? "");
    }
    rows.push(row);
    finding.steps.forEach((step, i) => {
      if (step.file !== current.file || step.line !== line) return;
      const style = i === finding.fault ? "label fault" : "label";
      const label = link(at.finding, i, style, `${i + 1}. `, ...prose(step.message));
      rows.push(markIf(i === at.step, label));
    });
  }
  return rows;
}

function show() {
  const at = position();
  const finding = report.findings[at.finding];
  if (!finding) return;
  byId("finding").hidden = false;
  byId("findings").querySelector("[aria-current]")?.removeAttribute("aria-current");
  markIf(true, byId("findings").children[at.finding].firstChild).scrollIntoView({ block: "nearest" });
  byId("headline").replaceChildren(element("span", "kind", finding.kind), " ", ...prose(finding.message));
  const advice = ["note", "affected", "help"].filter((key) => finding[key]).map((key) => `${key}: ${finding[key]}`);
  byId("advice").replaceChildren(...prose(advice.join("\n")));
  byId("steps").replaceChildren(...finding.steps.map((step, i) => {
    const place = element("span", "place", placeOf(step));
    return element("li", "", markIf(i === at.step, link(at.finding, i, "", ...prose(step.message), " ", place)));
  }));
  byId("previous").disabled = at.step === 0;
  byId("next").disabled = at.step === finding.steps.length - 1;
  byId("place").textContent = placeOf(finding.steps[at.step]);
  const source = byId("source");
  source.replaceChildren(...sourceRows(at));
  source.scrollTop = source.querySelector("[aria-current]").offsetTop - source.clientHeight / 2;
}

function moveStep(by) {
  const at = position();
  if (report.findings[at.finding]?.steps[at.step + by]) location.hash = addressOf(at.finding, at.step + by);
}

function moveFinding(by) {
  const items = byId("findings").children;
  let i = position().finding + by;
  while (items[i]?.hidden) i += by;
  if (items[i]) location.hash = addressOf(i, 0);
}

function filter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  for (const item of byId("findings").children) {
    const text = item.textContent.toLowerCase();
    item.hidden = !words.every((word) => text.includes(word));
  }
}

byId("summary").textContent = report.summary;
byId("gaps").hidden = !report.gaps;
byId("gaps").open = !report.findings.length;
byId("gaps").lastChild.textContent = report.gaps;
report.findings.forEach((finding, i) => {
  const place = element("span", "place", `${placeOf(finding.steps[finding.fault])} in ${finding.function}`);
  const entry = link(i, 0, "", element("span", "kind", finding.kind), " ", ...prose(finding.message), " ", place);
  byId("findings").append(element("li", "", entry));
});

const keys = new Map([
  ["ArrowLeft", () => moveStep(-1)],
  ["ArrowRight", () => moveStep(1)],
  ["k", () => moveFinding(-1)],
  ["j", () => moveFinding(1)],
]);
byId("previous").addEventListener("click", keys.get("ArrowLeft"));
byId("next").addEventListener("click", keys.get("ArrowRight"));
byId("filter").addEventListener("input", filter);
addEventListener("keydown", (event) => {
  const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
  if (isShortcut || event.target === byId("filter") || !keys.has(event.key)) return;
  event.preventDefault();
  keys.get(event.key)();
});
addEventListener("hashchange", show);
show();
