// Small comforts: copying, menus, filters that apply themselves, and dropping a file.

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain http on another machine has no clipboard API.
    const area = Object.assign(document.createElement("textarea"), { value: text, className: "offstage" });
    document.body.append(area);
    area.select();
    const copied = document.execCommand("copy");
    area.remove();
    return copied;
  }
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

document.addEventListener("click", async ({ target }) => {
  closeMenus(target.closest(".menu:not(.panel) a") ? null : target.closest(".menu"));
  const button = target.closest("[data-copy]");
  if (!button) return;
  button.dataset.label ??= button.textContent;
  const copied = await copy(button.dataset.copy || button.previousElementSibling.textContent);
  button.textContent = copied ? "Copied" : "Could not copy";
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
});

document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());

document.addEventListener("change", ({ target }) => {
  if (target.id === "pick-all") {
    for (const box of target.form.querySelectorAll("[name=ids]")) box.checked = target.checked;
  }
  if (target.name === "range") target.form.since.value = target.form.until.value = "";
  if (target.matches("[data-submits]")) target.form.requestSubmit();
});

// Blank fields are left out, so that an address is short enough to share.
document.addEventListener("submit", (event) => {
  if (!event.target.matches(".filters")) return;
  event.preventDefault();
  const query = new URLSearchParams([...new FormData(event.target)].filter(([, value]) => value));
  // The next page gives the focus back to the field that was changed.
  sessionStorage.setItem("filter", document.activeElement.matches("select") ? document.activeElement.name : "");
  location.assign(event.target.getAttribute("action") + (String(query) && `?${query}`));
});

document.querySelector(".filters")?.elements[sessionStorage.getItem("filter")]?.focus({ preventScroll: true });
sessionStorage.removeItem("filter");

const dropZone = document.querySelector("[data-drop]");
if (dropZone) {
  // Going back restores the chosen file, which would then be sent again with whatever is pasted next.
  addEventListener("pageshow", () => (dropZone.file.value = ""));
  dropZone.addEventListener("submit", (event) => {
    const size = [...dropZone.file.files].reduce((sum, file) => sum + file.size, dropZone.log.value.length);
    const isTooLarge = size > dropZone.dataset.mostBytes;
    dropZone.querySelector("[role=alert]").hidden = !isTooLarge;
    if (!isTooLarge) return;
    event.preventDefault();
    dropZone.file.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      dropZone.classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      dropZone.file.files = event.dataTransfer.files;
      dropZone.requestSubmit();
    });
  }
}

// Scrolls only the box, so that the page still opens at its top.
const line = document.querySelector(".line.focus");
if (line) line.closest(".log").scrollTop = line.offsetTop - line.closest(".log").clientHeight / 2;
const failure = document.querySelector(".failures [aria-current]");
if (failure) failure.parentElement.scrollLeft = failure.offsetLeft - 40;

// The list of failures follows the count, while the log below it stays on the one that is being read.
document.addEventListener("refreshed", () => {
  for (const link of document.querySelectorAll(".failures [data-position]")) {
    link.ariaCurrent = link.dataset.position === link.closest("#log").dataset.position ? "true" : null;
  }
});
