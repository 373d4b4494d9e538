// One item at a time. Each change is stored at once under the item's code, so neither a reload
// nor a second tab loses an answer.
"use strict";

const $ = (id) => document.getElementById(id);
const { items, fields, shown, timed, words, store } = JSON.parse($("data").textContent);
const form = $("answers");
const batch = items[0].id + items.length;
const asked = fields.filter((field) => field.key !== "level");
const INTRO = -1;
const FINISH = items.length;

// --- Keeping answers

const unstored = new Map(); // what the browser refused to keep
let unsaved = false;

function load(key) {
  if (unstored.has(key)) return unstored.get(key);
  try {
    return JSON.parse(localStorage.getItem(store + key)) ?? {};
  } catch {
    return {};
  }
}

function keep(key, changes) {
  const value = { ...load(key), ...changes };
  try {
    localStorage.setItem(store + key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
    say("no_storage");
  }
}

// A correction or a reason counts only while its verdict is the one chosen.
function answerTo(item) {
  const kept = load(item.id);
  const counted = asked.filter((field) => !field.verdict || field.verdict === kept.verdict);
  return Object.fromEntries(counted.map(({ key }) => [key, kept[key]?.trim() ?? ""]));
}

const lastText = (item) => item.texts[shown.at(-1)];
const isUncorrected = (item) => ["", lastText(item)].includes(answerTo(item).correction);

function isAnswered(item) {
  const answer = answerTo(item);
  const needed = asked.filter((field) => field.answers && field.key in answer);
  const isGiven = (field) => answer[field.key];
  if (isUncorrected(item)) return false;
  return needed[0].kind === "mark" ? needed.some(isGiven) : needed.every(isGiven);
}

function saveFile() {
  const common = { level: load(batch).level, saved: new Date().toISOString() };
  const records = items.map((item) => {
    const { seconds, read } = load(item.id);
    return { id: item.id, ...item.texts, ...answerTo(item), ...(read && { seconds }), ...common };
  });
  const text = `[\n${records.map((record) => JSON.stringify(record)).join(",\n")}\n]\n`;
  const page = decodeURIComponent(location.pathname.split("/").pop()).replace(/\.html?$/i, "");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `${page}.json`;
  link.click();
  unsaved = false;
  say("saved", { file: link.download });
}

// A file fills only what is unanswered here, so an old one undoes no later work.
async function openFile(file) {
  let found = [];
  try {
    const records = new Map(JSON.parse(await file.text()).map((record) => [record.id, record]));
    found = items.filter(({ id }) => records.has(id)).map((item) => [item, records.get(item.id)]);
  } catch {
    // Not a list of answers, which is said below.
  }
  for (const [item, record] of found.filter(([item]) => !isAnswered(item))) {
    const given = asked.filter(({ key }) => record[key]).map(({ key }) => [key, `${record[key]}`]);
    keep(item.id, Object.fromEntries(given));
    if (record.seconds) keep(item.id, { seconds: record.seconds, read: true });
    if (record.level) keep(batch, { level: record.level });
  }
  if (found.length) go(firstOpen());
  say(found.length ? "opened" : "wrong_file");
}

// --- Reading time: from showing a text until "I have read this", while the page is visible

let place = INTRO;
let readingSince = null;

function startClock() {
  const isReading = timed && items[place] && !load(items[place].id).read && !document.hidden;
  readingSince = isReading ? performance.now() : null;
}

function stopClock() {
  if (readingSince === null) return;
  const { id } = items[place];
  const seconds = (load(id).seconds ?? 0) + (performance.now() - readingSince) / 1000;
  keep(id, { seconds: Math.round(seconds * 1000) / 1000 });
  readingSince = null;
}

function reveal() {
  stopClock();
  keep(items[place].id, { read: true });
  refresh();
  focusFirst();
}

// --- Showing

const fill = (key, values) => words[key].replace(/\{(\w+)\}/g, (all, name) => values[name] ?? all);
const say = (key, values = {}) => ($("message").textContent = fill(key, values));
const firstOpen = () => [...items.map(isAnswered), false].indexOf(false);
const visible = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.offsetParent);

function go(target) {
  stopClock();
  place = Math.max(INTRO, Math.min(target, FINISH));
  $("message").textContent = "";
  keep(batch, { place });
  $("intro").hidden = place !== INTRO;
  $("finish").hidden = place !== FINISH;
  $("item").hidden = !items[place];
  if (items[place]) showItem(items[place]);
  setControls($("intro"), load(batch));
  refresh();
  scrollTo(0, 0);
  focusFirst();
  startClock();
}

function showItem(item) {
  $("position").textContent = fill("position", { number: place + 1, total: items.length });
  for (const element of document.querySelectorAll(".text")) {
    element.lang = item.language;
    element.dir = item.direction;
    if (element.dataset.text) element.textContent = item.texts[element.dataset.text];
  }
  setControls(form, load(item.id));
}

function setControls(within, values) {
  for (const control of within.querySelectorAll("[name]")) {
    if (control.type === "textarea") control.value = values[control.name] ?? "";
    else control.checked = values[control.name] === control.value;
  }
}

function refresh() {
  const answered = items.filter(isAnswered).length;
  $("progress").textContent = fill("progress", { answered, total: items.length });
  $("first-open").hidden = answered === items.length;
  const kept = items[place] ? load(items[place].id) : {};
  form.hidden = timed && !kept.read;
  $("reading").hidden = !form.hidden;
  for (const part of form.querySelectorAll("[data-verdict]")) {
    part.hidden = Boolean(part.dataset.verdict) && part.dataset.verdict !== kept.verdict;
  }
}

// The top of the page stays in view, since the text must be read before it is answered.
function focusFirst() {
  const [first] = visible("main :is([name], button)");
  const chosen = first.closest("fieldset")?.querySelector("[type=radio]:checked");
  (chosen ?? first).focus({ preventScroll: !(timed && items[place] && !form.hidden) });
}

// --- Answering

function record(control) {
  const value = control.type === "checkbox" && !control.checked ? "" : control.value;
  keep(control.name === "level" ? batch : items[place].id, { [control.name]: value });
  unsaved = true;
  if (control.name === "verdict" && value === "correct") startFromText($("correction"));
  refresh();
}

function startFromText(box) {
  if (!box.value.trim()) box.value = lastText(items[place]);
  record(box);
}

function next() {
  if (place === INTRO) return go(firstOpen() % items.length);
  if (place === FINISH) return;
  if (form.hidden) return reveal();
  if (!isUncorrected(items[place])) return go(place + 1);
  say("unchanged");
  $("correction").focus();
}

// After writing, Enter leads to the marks while none is set, so that they are not passed over.
function enter(target) {
  const marks = [...form.querySelectorAll("[type=checkbox]")];
  const written = target.name === "simplification" && target.value.trim();
  if (written && !marks.some((mark) => mark.checked)) marks[0].focus();
  else next();
}

// A number picks an option of the focused group. After a single choice, the focus moves on.
function pick(group, number) {
  const option = group.querySelectorAll("input")[number - 1];
  option?.click();
  option?.focus();
  if (option?.type !== "radio") return;
  const controls = visible("main :is([name], .main)").filter(({ name }) => name !== "comment");
  controls[controls.findLastIndex(({ name }) => name === option.name) + 1].focus();
}

document.addEventListener("keydown", (event) => {
  const { key, code, target } = event;
  const command = event.ctrlKey || event.metaKey;
  // By position, so that the number row works under any keyboard layout.
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(code);
  if (event.isComposing || event.altKey) return;
  if (command && (key === "s" || code === "KeyS")) saveFile();
  else if (key === "Enter" && event.repeat) return event.preventDefault();
  else if (key === "Enter" && event.shiftKey) go(place - 1);
  else if (key === "Enter" && !target.matches("button, summary")) enter(target);
  else if (digit && !command && !key.startsWith("Arrow") && target.closest("fieldset")) {
    pick(target.closest("fieldset"), Number(digit[1]));
  } else return;
  event.preventDefault();
});

document.addEventListener("input", ({ target }) => target.name && record(target));
document.addEventListener("visibilitychange", () => (document.hidden ? stopClock() : startClock()));
addEventListener("pagehide", stopClock);
addEventListener("beforeunload", (event) => unstored.size && unsaved && event.preventDefault());
$("file").addEventListener("change", ({ target }) => target.files[0] && openFile(target.files[0]));

const actions = {
  start: next,
  next,
  reveal,
  previous: () => go(place - 1),
  last: () => go(place - 1),
  "first-open": () => go(firstOpen()),
  save: saveFile,
  "save-last": saveFile,
  open: () => $("file").click(),
  copy: () => {
    startFromText($("simplification"));
    $("simplification").focus();
  },
};
for (const [id, action] of Object.entries(actions)) $(id)?.addEventListener("click", action);

go(load(batch).place ?? INTRO);
