// Small comforts on top of pages that work without them.

const TOAST_MILLISECONDS = 8000;
const toasts = document.getElementById("toasts");

document.cookie = `commonbrain_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

function showError(text) {
  const toast = Object.assign(document.createElement("p"), { className: "toast error", textContent: text });
  toasts.replaceChildren(toast);
}

// Warnings and errors stay until they are clicked or replaced. The others are only hidden, so that Undo's key still works.
function expireToasts() {
  for (const toast of toasts.querySelectorAll(".success, .info"))
    setTimeout(() => (toast.hidden = true), TOAST_MILLISECONDS);
}
new MutationObserver(expireToasts).observe(toasts, { childList: true });
expireToasts();

function reportFailure({ detail: { xhr, requestConfig } }) {
  if (requestConfig.triggeringEvent?.type === "hx:poll:trigger" || !requestConfig.triggeringEvent) return;
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  showError(explained ? xhr.responseText : "That didn't go through. What you typed is still here; try again.");
}
document.addEventListener("htmx:responseError", reportFailure);
document.addEventListener("htmx:sendError", reportFailure);

document.addEventListener("click", async ({ target }) => {
  target.closest("p.toast")?.remove();
  const button = target.closest("[data-copy]");
  if (!button) return;
  const text = button.previousElementSibling;
  getSelection().selectAllChildren(text);
  // Without HTTPS there is no clipboard to write to, and the selection has to do.
  await navigator.clipboard?.writeText(text.textContent);
  button.textContent = navigator.clipboard ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 1500);
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing) return;
  if (key === "Enter" && !event.shiftKey && target.matches("[data-one-line]")) {
    event.preventDefault();
    target.form.requestSubmit();
  } else if (key === "Escape") {
    target.closest("form")?.querySelector("[data-cancel]")?.click();
  } else if (key === "/" && !target.matches("input, textarea, select")) {
    event.preventDefault();
    document.querySelector("[type=search]")?.focus();
  }
});

document.addEventListener("input", ({ target }) => {
  const limit = Number(target.dataset.limit);
  if (!limit) return;
  const left = limit - [...target.value].length;
  let counter = target.parentElement.querySelector("[data-counter]");
  if (!counter) {
    counter = target.parentElement.appendChild(document.createElement("p"));
    counter.dataset.counter = "";
  }
  counter.hidden = left > limit / 5;
  counter.className = left < 0 ? "error" : "hint";
  counter.textContent = left < 0 ? `${-left} over the limit of ${limit}` : `${left} characters left`;
});

document.addEventListener("mouseover", ({ target }) => {
  if (target.matches("time")) target.title = new Date(target.dateTime).toLocaleString();
});
