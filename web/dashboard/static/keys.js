// The keys that the footer lists. The row in hand is the one that has the focus.
const inHand = () => document.activeElement.closest(".row");

function move(step) {
  const rows = [...document.querySelectorAll(".row")];
  const row = inHand() ? rows[rows.indexOf(inHand()) + step] : rows.find((each) => each.getBoundingClientRect().top >= 0);
  row?.querySelector(".title").focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

// Acts on the selected rows, or else the row in hand, or else the incident whose page this is.
function act(action) {
  const form = document.querySelector("#bulk, #decide");
  const button = form?.querySelector(`[name=action][value=${action}]`);
  if (!button) return;
  if (form.id !== "bulk" || form.querySelector("[name=ids]:checked")) return form.requestSubmit(button);
  const box = inHand()?.querySelector("[name=ids]");
  if (!box) return;
  // Left checked until the server answers, it would be taken for a selection by the next key.
  box.checked = true;
  form.requestSubmit(button);
  box.checked = false;
}

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  x: () => inHand()?.querySelector("[name=ids]")?.click(),
  a: () => act("acknowledge"),
  e: () => act("resolve"),
  u: () => document.getElementById("undo")?.click(),
  "/": () => document.querySelector("[type=search]")?.focus(),
  "?": () => document.getElementById("keys").togglePopover(),
};

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const isHeldDown = event.repeat && !"jk".includes(event.key);
  if (event.ctrlKey || event.metaKey || event.altKey || isHeldDown || !(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
});
