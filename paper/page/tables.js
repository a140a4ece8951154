// Sorts and filters the tables. Without it, the page still shows them in full.
"use strict";

const FEW_ROWS = 8; // a table this short needs no filter
const FIRST_ROWS = 300;
const SUFFIXES = { k: 1e3, M: 1e6, G: 1e9, T: 1e12 };
const COMPARE = {
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
};
const collator = new Intl.Collator("en", { numeric: true });

// The first number of a cell, whatever marks, brackets and groups of digits it has.
function numberIn(text) {
  const plain = text.replace(/,(?=\d{3})/g, "").replace(/\u2212/g, "-");
  const found = /(-?\d*\.?\d+(?:e[-+]?\d+)?)([kMGT]\b)?/.exec(plain);
  return found ? Number(found[1]) * (SUFFIXES[found[2]] ?? 1) : NaN;
}

const folded = (text) => text.toLowerCase().replace(/[\s_-]/g, "");

// A word is part of any cell, or a condition such as median>50k. Throws a message for the reader.
function condition(word, columns) {
  const [, name, operator, value] = /^([^<>=!]+)(<=|>=|!=|<|>|=)(.*)$/.exec(word) ?? [];
  if (!operator) return (row) => row.text.includes(word.toLowerCase());
  const named = columns.filter((column) => column.names.includes(folded(name)));
  if (!named.length) throw new Error(`No column is called ${name}.`);
  if (!value) return () => true;
  const number = numberIn(value);
  const holds = (cell, column) => {
    if (operator in COMPARE) return COMPARE[operator](numberIn(cell), number);
    const equal = column.numeric ? numberIn(cell) === number : folded(cell) === folded(value);
    return equal === (operator === "=");
  };
  return (row) => named.some((column) => holds(row.cells[column.index], column));
}

// A cell without a number comes last, whichever way the column is sorted.
function sorted(rows, column, sign) {
  const keyed = rows.map((row) => {
    const cell = row.cells[column.index];
    return { row, key: column.numeric ? numberIn(cell) : cell };
  });
  keyed.sort(({ key: a }, { key: b }) =>
    column.numeric ? isNaN(a) - isNaN(b) || sign * (a - b) || 0 : sign * collator.compare(a, b),
  );
  return keyed.map(({ row }) => row);
}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function enliven(details) {
  const table = details.querySelector("table");
  const body = table.tBodies[0];
  const original = [...body.rows].map((node) => {
    const cells = [...node.cells].map((cell) => cell.textContent.trim());
    return { node, cells, text: cells.join(" ").toLowerCase() };
  });
  const columns = [...table.querySelectorAll("th[scope=col]")].map((node, index) => ({
    node,
    index,
    numeric: node.classList.contains("number"),
    names: [node.textContent, node.dataset.group + node.textContent].map(folded),
  }));
  const filter = element("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter" });
  const count = element("output", { className: "quiet" });
  const more = element("button", { textContent: "Show all" });
  let rows = original;
  let most = FIRST_ROWS;

  function show() {
    let kept = [];
    try {
      const words = filter.value.replace(/\s*([<>!]?=|[<>])\s*/g, "$1").split(/\s+/);
      const conditions = words.map((word) => condition(word, columns));
      kept = rows.filter((row) => conditions.every((holds) => holds(row)));
      const cut = kept.length > most ? `; the first ${most} are shown` : "";
      count.value = `${kept.length} of ${rows.length} rows${cut}`;
    } catch (mistake) {
      count.value = mistake.message;
    }
    more.hidden = kept.length <= most;
    body.replaceChildren();
    for (const row of kept.slice(0, most)) body.append(row.node);
  }

  // Up, then down, then back to the order of the file.
  function sortBy(column) {
    const next = { none: "ascending", ascending: "descending" }[column.node.ariaSort ?? "none"];
    for (const other of columns) other.node.ariaSort = null;
    column.node.ariaSort = next ?? null;
    rows = next ? sorted(rows, column, next === "ascending" ? 1 : -1) : original;
    show();
  }

  for (const column of columns) {
    column.node.replaceChildren(element("button", { textContent: column.node.textContent }));
    column.node.onclick = () => sortBy(column);
  }
  filter.oninput = show;
  more.onclick = () => {
    most = Infinity;
    show();
  };
  const controls = element("div", { className: "controls" });
  controls.append(filter, count, more);
  if (original.length > FEW_ROWS) table.parentElement.before(controls);
  show();
}

const enlivened = new WeakSet();

function prepare(details) {
  if (!enlivened.has(details)) enliven(details);
  enlivened.add(details);
}

function openTarget(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.matches("details")) {
    prepare(target);
    target.open = true;
  }
}

// Only when it is opened, so that a large survey loads at once.
for (const details of document.querySelectorAll("details.table")) {
  if (details.open) prepare(details);
  details.querySelector("summary").addEventListener("click", () => prepare(details));
  details.addEventListener("toggle", () => prepare(details));
}
for (const link of document.links) link.addEventListener("click", () => openTarget(link.hash));
openTarget(location.hash);
