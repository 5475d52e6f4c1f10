"use strict";
const forms = [...document.querySelectorAll("fieldset")];
const worker = document.getElementById("worker");
const dialog = document.querySelector("dialog");
const storageKey = "reenact-review-" + document.body.dataset.batch;

const radios = (form) => [...form.querySelectorAll("[type=radio]")];
const chosen = (form) => form.querySelector(":checked");
const fixField = (form) => form.querySelector("[type=text]");
const needsFix = (form) => chosen(form)?.value === "replace";
const isDone = (form) => chosen(form) !== null && !(needsFix(form) && !fixField(form).value.trim());
const say = (message) => { document.getElementById("status").textContent = message; };

function show() {
  for (const form of forms) {
    fixField(form).hidden = !needsFix(form);
    form.classList.toggle("done", isDone(form));
  }
  document.getElementById("progress").textContent =
    `${forms.filter(isDone).length} of ${forms.length} answered`;
}

function remember() {
  show();
  say("");
  const answers = forms.map((form) => [chosen(form)?.value, fixField(form).value]);
  try {
    localStorage.setItem(storageKey, JSON.stringify({ worker: worker.value, answers }));
  } catch {
    say("This browser will not keep your progress. Save your answers before you leave.");
  }
}

function recall() {
  try {
    return JSON.parse(localStorage.getItem(storageKey)) ?? {};
  } catch {
    return {};
  }
}

function restore(stored) {
  // Prolific passes its participant's id in the address.
  worker.value = new URLSearchParams(location.search).get("PROLIFIC_PID") ?? stored.worker ?? "";
  forms.forEach((form, index) => {
    const [choice, fix] = stored.answers?.[index] ?? [];
    for (const radio of radios(form)) radio.checked = radio.value === choice;
    fixField(form).value = fix ?? "";
  });
  show();
}

// An apostrophe keeps a spreadsheet from evaluating the cell. The reader takes it off again.
function cell(text) {
  const guard = /^['\s]*[=+\-@]/.test(text) ? "'" : "";
  return `"${guard}${text.replaceAll('"', '""')}"`;
}

function save() {
  const name = worker.value.trim();
  if (!name) {
    worker.focus();
    return say("Enter your name or ID first.");
  }
  const rows = forms.filter(chosen).map((form) =>
    [form.dataset.id, name, chosen(form).value, needsFix(form) ? fixField(form).value.trim() : ""]);
  if (rows.length === 0) return say("There are no answers to save yet.");
  const lines = rows.map((row) => row.map(cell).join(",") + "\r\n");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufefftask,worker,label,fix\r\n", ...lines], { type: "text/csv" }));
  link.download = `answers-${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60)}.csv`;
  link.click();
  const open = forms.length - forms.filter(isDone).length;
  say(`Saved ${link.download}.` + (open ? ` Still open: ${open}.` : " Thank you."));
}

function goTo(form) {
  if (!form) return document.getElementById("save").focus();
  (chosen(form) ?? radios(form)[0]).focus({ preventScroll: true });
  form.scrollIntoView({ block: "center" });
}

// From a name in the code, the current question is the one that follows it.
function currentIndex() {
  const focus = document.activeElement;
  if (!focus.closest("section")) return -1;
  const follows = (form) => focus.compareDocumentPosition(form) & Node.DOCUMENT_POSITION_FOLLOWING;
  return forms.findIndex((form) => form.contains(focus) || follows(form));
}

function answer(index, option) {
  radios(forms[index])[option].checked = true;
  remember();
  if (needsFix(forms[index])) fixField(forms[index]).focus();
  else goTo(forms[index + 1]);
}

function nextOpen(index) {
  return [...forms.slice(index + 1), ...forms].find((form) => !isDone(form));
}

// Returns whether the key was one of ours.
function press(event) {
  const key = event.key.toLowerCase();
  const index = currentIndex();
  if (event.ctrlKey || event.metaKey) {
    if (key !== "s") return false;
    save();
  } else if (event.altKey || event.isComposing || dialog.open) {
    return false;
  } else if (event.target.type === "text") {
    if (key !== "enter") return false;
    goTo(index < 0 ? nextOpen(index) : forms[index + 1]);
  } else if (key === "j") {
    goTo(forms[index + 1]);
  } else if (key === "k") {
    goTo(forms.at(index < 0 ? -1 : Math.max(index - 1, 0)));
  } else if (key === "n") {
    goTo(nextOpen(index));
  } else if (/^[1-4]$/.test(key)) {
    // A key never answers a question that the worker has not been taken to.
    if (index < 0) goTo(nextOpen(index));
    else answer(index, key - 1);
  } else {
    return false;
  }
  return true;
}

document.addEventListener("keydown", (event) => { if (event.key && press(event)) event.preventDefault(); });
document.addEventListener("input", remember);
document.addEventListener("click", (event) => {
  const link = event.target.closest("pre a");
  if (!link) return;
  event.preventDefault();
  dialog.firstChild.replaceChildren(document.querySelector(link.hash).content.cloneNode(true));
  dialog.showModal();
  dialog.scrollTop = 0;
});
document.getElementById("save").addEventListener("click", save);
document.getElementById("reset").addEventListener("click", () => {
  if (!confirm("Clear your name and all your answers on this page?")) return;
  restore({});
  remember();
});
// A second tab with this page would otherwise overwrite the first one's answers.
addEventListener("storage", (event) => { if (event.key === storageKey) restore(recall()); });
restore(recall());
