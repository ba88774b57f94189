// Keeps the page steady while its regions are swapped: nobody loses their place, their focus or what they typed.

const byId = (id) => document.getElementById(id);
let lastChangeWasInList = false;
// htmx swaps in the same task as its beforeSwap event, and sends no afterSwap when a piece is swapped for nothing.
const afterSwap = (step) => queueMicrotask(step);

// The list does not refresh itself under someone who is working in it, or among facts that "Show more" added.
function isBusy(list) {
  const inUse = list.querySelector("[data-open]:focus-within, .htmx-request");
  return Boolean(inUse || (list.dataset.extended && lastChangeWasInList));
}

// When a card goes, the keyboard moves to its neighbour rather than to the top of the page.
function passFocusOn(piece) {
  const neighbour = piece.nextElementSibling ?? piece.previousElementSibling;
  const heirs = [piece.id, neighbour?.id, piece.closest("#queue") ? "queue-heading" : "content"];
  return () => {
    const heir = heirs.map(byId).find(Boolean);
    if (document.activeElement === document.body) heir.focus({ preventScroll: !heir.matches(".proposal") });
  };
}

function keepOpenForm(form) {
  return () => {
    if (form.isConnected) return;
    if (byId(form.id)) {
      byId(form.id).replaceWith(form);
    } else {
      const card = Object.assign(document.createElement("div"), { className: "card rows" });
      card.append(form);
      byId("known").prepend(card);
    }
    htmx.process(form);
  };
}

// The next fact may be half typed by the time that the last one is saved.
function keepNextFact(form, sent) {
  const next = form.elements.text.value.replace(sent, "");
  return () => (byId("add").elements.text.value = next);
}

document.addEventListener("htmx:confirm", (event) => {
  const region = event.detail.elt;
  if ((region.id === "known" && isBusy(region)) || (region.id === "queue" && document.hidden)) event.preventDefault();
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { target, requestConfig, xhr } = detail;
  if (target.id === "known" && requestConfig.elt === target && isBusy(target)) detail.shouldSwap = false;
  if (!detail.shouldSwap) return;

  if (requestConfig.verb === "post" && target.id !== "add-hints") lastChangeWasInList = !!target.closest("#known");
  if (target.id === "more") byId("known").dataset.extended = "yes";
  if (target.id === "known") [...target.querySelectorAll("[data-open]")].map(keepOpenForm).forEach(afterSwap);
  if (target.id === "add" && xhr.status === 200) afterSwap(keepNextFact(target, requestConfig.formData.get("text")));
  if (target.matches("[data-piece]") && target.contains(document.activeElement)) afterSwap(passFocusOn(target));
});

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.addTag) return;
  const { tags } = target.form.elements;
  tags.value = [tags.value.trim(), target.dataset.addTag].filter(Boolean).join(", ");
  tags.focus();
  target.remove();
});

// What is typed in the search box goes along to the other view.
document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-view]")) return;
  const address = new URL(target.href);
  const query = document.querySelector("[type=search]").value;
  query ? address.searchParams.set("q", query) : address.searchParams.delete("q");
  target.href = address;
});
