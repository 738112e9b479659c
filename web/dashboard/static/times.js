// Shows times in the reader's zone, or in UTC if they prefer, and keeps "5 min ago" true.
const button = document.getElementById("zone");
const UNITS = [["d", 86400], ["h", 3600], ["min", 60]];
let inUtc = preferences.get("zone") === "utc";

function ago(date) {
  const seconds = (Date.now() - date) / 1000;
  for (const [unit, size] of UNITS) {
    const count = Math.floor(Math.abs(seconds) / size);
    if (count) return seconds > 0 ? `${count} ${unit} ago` : `in ${count} ${unit}`;
  }
  return "just now";
}

function show() {
  const format = (options) =>
    new Intl.DateTimeFormat("en-US", {
      month: "short", day: "2-digit", hour: "2-digit", minute: "2-digit", hourCycle: "h23",
      timeZone: inUtc ? "UTC" : undefined, ...options,
    });
  const forms = {
    minute: format({}),
    time: format({}),
    clock: format({ second: "2-digit" }),
    full: format({ second: "2-digit", timeZoneName: "short" }),
  };
  const timeOfDay = format({ month: undefined, day: undefined });
  const day = format({ year: "numeric", hour: undefined, minute: undefined });
  const withYear = format({ year: "numeric", second: "2-digit", timeZoneName: "short" });
  for (const time of document.querySelectorAll("time[data-form]")) {
    const date = new Date(time.dateTime);
    const { form } = time.dataset;
    const isOld = form === "full" && date.getFullYear() !== new Date().getFullYear();
    // In the reader's zone, it may have been yesterday.
    const isBare = form === "time" && day.format(date) === day.format(new Date());
    const text = form === "ago" ? ago(date) : (isOld ? withYear : isBare ? timeOfDay : forms[form]).format(date);
    if (time.textContent !== text) time.textContent = text;
    time.title = `${withYear.format(date)}\n${date.toISOString().slice(0, 19).replace("T", " ")} UTC`;
  }
  button.textContent = inUtc ? "UTC" : "Local time";
}

// From and To are shown and typed in the zone of the lines beside them. The server takes UTC, kept in `data-utc`.
const fields = document.querySelectorAll("input[type=datetime-local]");
const plain = (date) => date.toISOString().slice(0, 19);

function showFields() {
  for (const field of fields) {
    const date = new Date(`${field.dataset.utc}Z`);
    field.value = field.dataset.utc && plain(inUtc ? date : new Date(date - date.getTimezoneOffset() * 60_000));
  }
  for (const label of document.querySelectorAll("[data-zone]")) label.textContent = inUtc ? "UTC" : "local time";
}

for (const field of fields) {
  const typed = () => field.value && plain(new Date(field.value + (inUtc ? "Z" : "")));
  field.dataset.utc = field.defaultValue;
  field.addEventListener("change", () => (field.dataset.utc = typed()));
  field.form.addEventListener("formdata", ({ formData }) => formData.set(field.name, typed()));
}

button.addEventListener("click", () => {
  inUtc = !inUtc;
  preferences.set("zone", inUtc ? "utc" : "local");
  show();
  showFields();
});
document.addEventListener("refreshed", show);
setInterval(show, 20_000);
show();
showFields();
