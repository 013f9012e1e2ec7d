// Keeps the visitor's lessons in this tab, and hands them to a server session that has not seen them.

// Storage can be full or, in an embedded page, forbidden. The app works on without it.
function stored(key) {
  try {
    return sessionStorage.getItem(`gd.${key}`);
  } catch {
    return null;
  }
}

function store(key, value) {
  try {
    sessionStorage.setItem(`gd.${key}`, value);
    return true;
  } catch {
    return false;
  }
}

// Once the tab holds the lesson, the address must not open the link's version over it again.
function forgetLink() {
  const address = new URL(location);
  for (const name of ["lesson", "example", "step"]) address.searchParams.delete(name);
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}

let arrived = performance.getEntriesByType("navigation")[0]?.type === "navigate"; // not a reload, nor Back
let keeping = false;
let seek = null;
let retry = 0;
document.body.addEventListener("gd-step", (event) => keeping && store("step", event.detail));

export default function ({ data, setTriggerValue }) {
  const ask = (name, value) => {
    setTriggerValue(name, value);
    retry = setTimeout(ask, 3000, name, value); // a page change can swallow the question
  };
  clearTimeout(retry);

  const saved = JSON.parse(stored("saved"));
  keeping = !saved || saved.session === data.session || data.restored;
  if (!keeping) {
    const lessons = saved.lessons.map(({ choices, table }) => ({ choices, table: table && stored(`table.${table}`) }));
    return ask("restore", { lessons, step: Number(stored("step")), presenting: saved.presenting, arrived });
  }

  arrived = false;

  // A table travels only when the tab lacks it, and takes the place of those that are no longer needed.
  const needed = data.lessons.map(({ table }) => table).filter(Boolean);
  const missing = needed.filter((table) => !stored(`table.${table}`));
  if (!store("ready", 1)) return needed.length ? ask("refused", true) : undefined;
  if (missing.some((table) => !(table in data.tables))) return ask("want", missing);
  for (const { table } of saved?.lessons ?? []) {
    if (table && !needed.includes(table)) sessionStorage.removeItem(`gd.table.${table}`);
  }
  const kept = missing.map((table) => store(`table.${table}`, data.tables[table]));
  store("saved", JSON.stringify({ session: data.session, lessons: data.lessons, presenting: data.presenting }));
  if (seek !== data.seek) store("step", data.step);
  seek = data.seek;
  forgetLink();
  if (kept.includes(false)) ask("refused", true);
}
