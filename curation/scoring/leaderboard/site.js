// Sorts the rankings and runs the lists. site.py says how a list is packed.
const byId = (id) => document.getElementById(id);
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

for (const button of document.querySelectorAll(".ranking thead button")) {
  button.onclick = () => {
    const header = button.parentElement, table = header.closest("table"), body = table.tBodies[0];
    const byName = header.cellIndex === 1, was = header.getAttribute("aria-sort");
    const rising = was ? was === "descending" : byName;
    const cell = (row) => row.cells[header.cellIndex];
    const name = (row) => cell(row).firstChild.textContent, value = (row) => Number(cell(row).dataset.value);
    const order = (a, b) => (byName ? name(a).localeCompare(name(b), "en", { numeric: true }) : value(a) - value(b));
    // A row without the figure stays at the end.
    const last = (a, b) => (value(a) < 0) - (value(b) < 0);
    body.append(...[...body.rows].sort((a, b) => last(a, b) || (rising ? 1 : -1) * order(a, b)));
    table.querySelector("[aria-sort]").removeAttribute("aria-sort");
    header.setAttribute("aria-sort", rising ? "ascending" : "descending");
  };
}

const loaded = new Map();
function load(path) {
  if (!loaded.has(path)) loaded.set(path, new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: path });
    script.onerror = () => {
      loaded.delete(path);
      byId("shown").textContent = `${path} could not be loaded. Reload the page.`;
      reject(new Error(path));
    };
    script.onload = () => {
      const text = atob(script.packed), bytes = new Uint8Array(text.length);
      for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
      script.remove();
      resolve(new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
    };
    document.head.append(script);
  }));
  return loaded.get(path);
}

async function runList(list) {
  const { tags, blocks, size, ...index } = await load(list.dataset.index);
  // Without spaces, a+b finds a + b.
  const entries = index.entries.map(([id, own, words], place) => (
    { id, own, place, words: folded([words, ...own.map((tag) => tags[tag][1])].join("|")).replaceAll(" ", "") }
  ));
  const counts = tags.map(() => 0), selects = new Map(), found = byId("found");
  for (const entry of entries) for (const tag of entry.own) counts[tag]++;
  for (const facet of ["outcome", "split", "type", "difficulty", "category", "theorem", "licence"]) {
    const options = tags.flatMap(([own, value], tag) => (
      own === facet ? [new Option(`${value} (${counts[tag].toLocaleString("en")})`, value)] : []
    ));
    if (!options.length) continue;
    const select = byId("facets").appendChild(document.createElement("select"));
    const rank = (option) => ["easy", "medium", "hard"].indexOf(option.value);
    options.sort((a, b) => rank(a) - rank(b) || a.value.localeCompare(b.value, "en"));
    select.append(new Option(`Any ${facet}`, ""), ...options);
    select.setAttribute("aria-label", facet);
    select.onchange = changed;
    selects.set(facet, select);
  }
  let matches = [];

  async function showMore() {
    const wanted = matches, from = found.children.length;
    byId("more").disabled = true;
    const bodies = await Promise.all(wanted.slice(from, from + Number(list.dataset.page)).map(
      async ({ place }) => (await load(blocks[Math.floor(place / size)]))[place % size],
    ));
    if (wanted !== matches) return;  // A newer search has begun.
    for (const body of bodies) found.appendChild(document.createElement("article")).innerHTML = body;
    for (const link of found.querySelectorAll("a[data-item]")) link.hash = new URLSearchParams({ item: link.dataset.item });
    pickModels();
    const all = matches.length.toLocaleString("en");
    byId("shown").textContent = matches.length ? `Showing ${found.children.length} of ${all}.` : "No item matches.";
    byId("more").hidden = found.children.length === matches.length;
    byId("more").disabled = false;
  }

  function search(state) {
    const words = folded(state.get("q") ?? "").split(/\s+/).filter(Boolean), item = state.get("item");
    const wanted = [...selects.keys()].filter((facet) => state.get(facet))
      .map((facet) => tags.findIndex((tag) => tag[0] === facet && tag[1] === state.get(facet)));
    matches = entries.filter((entry) => (item === null || entry.id === item)
      && wanted.every((tag) => entry.own.includes(tag)) && words.every((word) => entry.words.includes(word)));
    // The id 7 is also a part of many formulas, and comes before them.
    const named = (entry) => entry.id === state.get("q")?.trim();
    matches.sort((a, b) => named(b) - named(a));
    byId("clear").hidden = matches.length === entries.length;
    found.replaceChildren();
    showMore();
  }

  // The address holds the search, so that it can be linked to.
  function changed() {
    const fields = [["q", byId("query")], ...selects].map(([name, field]) => [name, field.value]);
    const state = new URLSearchParams(fields.filter(([, value]) => value));
    search(state);
    history.replaceState(null, "", `#${state}`);
  }

  function show(address) {
    const state = new URLSearchParams(address);
    byId("query").value = state.get("q") ?? "";
    for (const [facet, select] of selects) select.value = state.get(facet) ?? "";
    search(state);
  }

  function pickModels() {
    const off = new Set([...list.querySelectorAll("#models input:not(:checked)")].map((box) => box.value));
    for (const card of found.querySelectorAll(".response")) card.hidden = off.has(card.dataset.model);
  }

  found.onclick = ({ target }) => {
    if (target.dataset.facet) {
      selects.get(target.dataset.facet).value = target.textContent;
      changed();
      list.scrollIntoView();
    } else if (target.matches(".jump")) {
      const text = target.closest(".response").querySelector(".text"), marks = text.querySelectorAll(".refuted");
      target.turn = ((target.turn ?? -1) + 1) % marks.length;
      text.scrollTop = marks[target.turn].offsetTop - 8;
    }
  };
  byId("query").oninput = changed;
  byId("more").onclick = showMore;
  byId("clear").onclick = () => { location.hash = ""; };
  byId("models")?.addEventListener("change", pickModels);
  addEventListener("hashchange", () => show(location.hash.slice(1)));
  if (byId("query").value) changed();  // Typed while the list was loading.
  else show(location.hash.slice(1));
}

if (byId("list")) runList(byId("list"));
