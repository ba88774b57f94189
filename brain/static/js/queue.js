// The admin's queue: live updates that disturb nothing, and the keyboard.

const queue = document.getElementById("queue");
const cards = document.getElementById("cards");
const TEXT_FIELDS = "input:not([type=checkbox]), textarea, select";
let reopened = [];

const isInUse = (card) =>
  card.matches("[data-open], .htmx-request") ||
  card.querySelector("details[open], .htmx-request, [name=tag]:checked") ||
  [...card.querySelectorAll("option:checked")].some((option) => !option.defaultSelected);

function replaceCard(card, fresh) {
  const hadFocus = card.contains(document.activeElement);
  fresh.querySelector("[name=seen]").checked =
    card.querySelector("[name=seen]:checked")?.value === fresh.querySelector("[name=seen]").value;
  card.replaceWith(fresh);
  if (hadFocus) fresh.focus({ preventScroll: true });
}

// Cards are changed one by one, since swapping the list would lose the focus, the selection and any open edit.
function update(fresh) {
  const wanted = [...fresh.querySelector("#cards").children];
  const hadFocus = cards.contains(document.activeElement) || document.activeElement.id === "queue-heading";
  const inUse = [...cards.children].filter(isInUse);
  for (const card of [...cards.children]) {
    if (!wanted.some(({ id }) => id === card.id) && !inUse.includes(card)) card.remove();
  }
  let previous = null;
  for (const card of wanted) {
    const shown = document.getElementById(card.id);
    if (!shown) previous ? previous.after(card) : cards.prepend(card);
    else if (shown.dataset.signature !== card.dataset.signature && !inUse.includes(shown)) replaceCard(shown, card);
    if (cards.contains(card)) htmx.process(card);
    previous = document.getElementById(card.id);
  }
  if (!document.activeElement.matches(TEXT_FIELDS))
    reopened
      .map((id) => document.getElementById(id))
      .find(Boolean)
      ?.focus();
  reopened = [];
  // If the card under the keyboard went, the next key must not decide on another, unseen.
  if (hadFocus && document.activeElement === document.body)
    document.getElementById("queue-heading").focus({ preventScroll: true });

  for (const id of ["queue-age", "queue-batches", "queue-foot"])
    document.getElementById(id).replaceWith(fresh.getElementById(id));
  if (inUse.length) document.getElementById("queue-state").value = ""; // those cards are still to be brought up to date
  const [filters, freshFilters] = [document, fresh].map((page) => page.getElementById("queue-filters"));
  if (!filters.contains(document.activeElement)) {
    filters.hidden = freshFilters.hidden;
    filters.replaceChildren(...freshFilters.querySelectorAll("select, input"));
  }
  for (const count of document.querySelectorAll("[data-waiting]"))
    count.textContent = fresh.querySelector("[data-waiting]").textContent;
}

queue.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== queue || !detail.shouldSwap) return;
  detail.shouldSwap = false;
  update(new DOMParser().parseFromString(detail.serverResponse, "text/html"));
});

document.addEventListener("htmx:beforeSwap", ({ detail: { requestConfig } }) => {
  if (requestConfig.elt.matches("[data-undo]"))
    reopened = requestConfig.formData.getAll("seen").map((seen) => `proposal-${seen.split(":")[0]}`);
});

// A decision takes its card off the page. If it is undone at once, the queue is as it was last sent, but the page is not.
document.addEventListener("memory-changed", () => (document.getElementById("queue-state").value = ""), true);

queue.addEventListener("click", ({ target }) => {
  if (target.matches("[data-select-all]")) for (const box of cards.querySelectorAll("[name=seen]")) box.checked = true;
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches(TEXT_FIELDS)) return;
  const card = target.closest("#cards > *");
  // Someone who opens the reasons and starts to type is giving one, and its letters must not decide the card.
  const reason = card?.querySelector(".reasons[open] [name=reason]");
  if (reason && /^\S$/u.test(key)) return reason.focus();
  const step = { j: "next", k: "previous", ...(card && { ArrowDown: "next", ArrowUp: "previous" }) }[key];
  const control =
    key === "u" ? document.querySelector("[data-undo] button") : card?.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (step) (card ? card[`${step}ElementSibling`] : cards.firstElementChild)?.focus();
  else if (control && !event.repeat) control.click();
  else return;
  event.preventDefault();
});
