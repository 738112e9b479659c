// Keeps a page current, and sends triage forms, without losing the reader's place.
// The server draws the whole page again; the parts marked `data-live` are swapped in.
const POLL_MS = 2000;
const STALE_MS = 30_000; // A collector that falls silent changes no incident.
// whydown may be served under a path. This script is one folder below it.
const own = (path) => new URL(`..${path}`, import.meta.url).pathname;
const main = document.querySelector("main");
const pulse = document.getElementById("pulse");
const notice = document.getElementById("notice");
const drawn = new Map();
let drawnAt = Date.now();
let actions = 0;
let isPaused = false;
let sending = Promise.resolve();
const underWay = new Set();

async function get(address, options) {
  const reply = await fetch(address, { headers: { Accept: "text/html" }, signal: AbortSignal.timeout(40_000), ...options });
  if (new URL(reply.url).pathname === own("/login")) location.reload();
  return reply;
}

const parse = async (reply) => new DOMParser().parseFromString(await reply.text(), "text/html");

function isInUse(part) {
  const selection = getSelection();
  return (
    part.querySelector(".menu[open], .edit[open], select:focus, textarea:focus") ||
    (!selection.isCollapsed && selection.containsNode(part, true))
  );
}

function replace(part, fresh) {
  const folds = fresh.querySelectorAll("details");
  part.querySelectorAll("details").forEach((old, index) => {
    if (old.open && folds[index]?.firstElementChild.textContent === old.firstElementChild.textContent) folds[index].open = true;
  });
  const checked = [...part.querySelectorAll("input:checked")];
  const focused = part.contains(document.activeElement) && document.activeElement;
  const rows = [...part.querySelectorAll(".row")];
  const place = rows.indexOf(focused && focused.closest(".row"));
  const scrolled = part.scrollLeft;
  part.replaceWith(fresh);
  fresh.scrollLeft = scrolled;
  for (const box of checked.map(redrawn)) if (box) box.checked = true;
  const row = place < 0 ? null : keepPlace(rows, place);
  if (focused) (redrawn(focused) ?? (row ?? fresh).querySelector(".title"))?.focus({ preventScroll: true });
}

const redrawn = ({ id }) => document.getElementById(id);

// The row in hand stays where it was, however it now ranks. If it has gone, the next one is in hand. Gives that row.
function keepPlace(rows, place) {
  const own = redrawn(rows[place]);
  const [before, after] = [rows.slice(0, place).reverse(), rows.slice(place + 1)].map((side) => side.map(redrawn).filter(Boolean));
  if (own && after.length) after[0].before(own);
  return own ?? after[0] ?? before[0];
}

function show(page, { force }) {
  const fresh = page.querySelector("main");
  if (fresh.dataset.kind !== main.dataset.kind) return location.reload();
  const anchors = [...main.querySelectorAll(".row")]
    .map((row) => [row.id, row.getBoundingClientRect().top])
    .filter(([, top]) => scrollY > 0 && top >= 0);
  let complete = true;
  for (const part of main.querySelectorAll("[data-live]")) {
    const next = page.getElementById(part.id);
    if (!next || drawn.get(part.id) === next.innerHTML) continue;
    if (!force && isInUse(part)) {
      complete = false;
      continue;
    }
    drawn.set(part.id, next.innerHTML);
    replace(part, next);
  }
  if (complete) main.dataset.version = fresh.dataset.version;
  isPaused = !complete;
  drawnAt = Date.now();
  document.title = page.title;
  document.dispatchEvent(new Event("refreshed"));
  const [id, top] = anchors.find(([id]) => document.getElementById(id)) ?? [];
  if (id) scrollBy(0, document.getElementById(id).getBoundingClientRect().top - top);
}

async function refresh() {
  const before = actions;
  const version = await get(own("/live"));
  if (!version.ok) return false;
  if ((await version.text()) === main.dataset.version && Date.now() - drawnAt < STALE_MS) return true;
  const reply = await get(location.href);
  if (!reply.ok) return false;
  if (new URL(reply.url).pathname !== location.pathname) location.replace(reply.url);
  const page = await parse(reply);
  // What was drawn before the reader's own action would undo it on screen.
  if (before === actions) show(page, { force: false });
  return true;
}

async function poll() {
  const started = Date.now();
  if (!document.hidden) {
    const isLive = await refresh().catch(() => false);
    const state = !isLive ? "Not updating" : isPaused ? "Paused" : "Live";
    if (pulse.textContent !== state) pulse.textContent = state;
    pulse.title = isPaused ? "There is news, which waits while text is selected or a menu is open." : "";
    pulse.classList.toggle("lost", state !== "Live");
  }
  // A slow server is asked less often.
  setTimeout(poll, Math.max(POLL_MS, 10 * Math.min(Date.now() - started, 3000)));
}

function tell(text) {
  notice.replaceChildren(Object.assign(document.createElement("div"), { className: "toast", textContent: text }));
}

async function send(form, body) {
  actions++;
  try {
    const reply = await get(own("/triage"), { method: "POST", body });
    const page = await parse(reply);
    if (!reply.ok) return tell(page.getElementById("problem")?.textContent ?? `That failed: error ${reply.status}.`);
    form.reset();
    for (const menu of document.querySelectorAll(".menu[open], .edit[open]")) menu.open = false;
    notice.replaceChildren(...page.getElementById("notice").children);
    show(page, { force: true });
  } catch {
    tell("The server did not answer, so that may not have been saved.");
  } finally {
    actions++;
  }
}

if (pulse) {
  document.addEventListener("submit", (event) => {
    if (!event.target.matches("[data-triage]")) return;
    event.preventDefault();
    const form = event.target;
    const body = new URLSearchParams(new FormData(form, event.submitter));
    // A double click is one action.
    if (underWay.has(String(body))) return;
    underWay.add(String(body));
    if (form.id === "bulk" && !document.activeElement.closest(".row")) {
      form.querySelector("[name=ids]:checked")?.closest(".row").querySelector(".title").focus({ preventScroll: true });
    }
    // One at a time, or the page of an earlier action could be drawn last.
    sending = sending.then(() => send(form, body)).finally(() => underWay.delete(String(body)));
  });
  setTimeout(poll, POLL_MS / 2);
}
