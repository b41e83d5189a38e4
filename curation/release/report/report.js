// The list of the report. listing.py says how its entries are packed.
const PAGE = 20;
const byId = (id) => document.getElementById(id);
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const entries = [...document.querySelectorAll("script.index")].flatMap((index) =>
  JSON.parse(index.textContent).map(([filters, places, words], position) => (
    { filters, places, words, position, block: index.nextElementSibling }
  )),
);
const repairable = (entry) => entry.filters.includes("with a repair");
entries.sort((one, other) => repairable(other) - repairable(one));
let matches = [];

function unpacked(block) {
  const bytes = Uint8Array.from(atob(block.textContent), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

// A line inside a problem finds it too: it is the last one that starts there or before.
function atLine(name, line) {
  const last = new Map();
  for (const entry of entries) {
    for (const [file, start] of entry.places) {
      if (start > line || !("/raw/problems/" + folded(file)).endsWith("/" + name)) continue;
      if (!last.has(file) || start > last.get(file).start) last.set(file, { start, found: [] });
      if (start === last.get(file).start) last.get(file).found.push(entry);
    }
  }
  return new Set([...last.values()].flatMap(({ found }) => found));
}

function test(word) {
  const [, name, line] = word.match(/^(.+):(\d+)$/) ?? [];
  const found = name ? atLine(name, Number(line)) : new Set();
  return found.size ? (entry) => found.has(entry) : (entry) => entry.words.includes(word);
}

async function showMore() {
  const wanted = matches, list = byId("found"), from = list.children.length;
  byId("more").disabled = true;
  const page = wanted.slice(from, from + PAGE);
  const blocks = new Map([...new Set(page.map(({ block }) => block))].map((b) => [b, unpacked(b)]));
  const bodies = await Promise.all(page.map(async (e) => (await blocks.get(e.block))[e.position]));
  if (wanted !== matches) return;  // A newer search has begun.
  for (const body of bodies) list.appendChild(document.createElement("article")).innerHTML = body;
  byId("shown").textContent = `${list.children.length} of ${matches.length}`;
  byId("more").hidden = list.children.length === matches.length;
  byId("more").disabled = false;
}

function search(query, only) {
  byId("query").value = query;
  byId("group").value = only;
  const words = folded(query).split(/\s+/).filter(Boolean), tests = words.map(test);
  const found = entries.filter((entry) => tests.every((passes) => passes(entry)));
  // The id dayal-1 is also a part of dayal-10, and comes before it.
  const whole = new Set(found.filter((e) => words.every((w) => ` ${e.words} `.includes(` ${w} `))));
  matches = [...whole, ...found.filter((entry) => !whole.has(entry))]
    .filter((entry) => !only || entry.filters.includes(only));
  byId("all").hidden = found.length === matches.length;
  byId("all").textContent = `The filter "${only}" hides ${found.length - matches.length} more. Show them`;
  byId("shown").textContent = "";
  byId("found").replaceChildren();
  showMore();
}

// Typing searches everything, so that a filter set earlier hides nothing.
byId("query").oninput = byId("all").onclick = () => search(byId("query").value, "");
byId("group").onchange = () => search(byId("query").value, byId("group").value);
byId("more").onclick = showMore;
for (const button of document.querySelectorAll("[data-filter], [data-query]")) {
  button.onclick = () => {
    search(button.dataset.query ?? "", button.dataset.filter ?? "");
    byId("list").scrollIntoView();
  };
}
search("", "");
