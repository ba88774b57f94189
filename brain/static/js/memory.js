// Keeps the page steady while its regions refresh.

// The list does not refresh itself under someone who is working in it: in a form, or among facts that "Show more" added.
let changedInList = false;
const isBusy = (region) => region.id === "known" && (region.querySelector("[data-open]:focus-within, .htmx-request") || (region.dataset.extended && changedInList));

document.addEventListener("htmx:confirm", (event) => {
  const region = event.detail.elt;
  if (isBusy(region) || (document.hidden && region.id === "queue")) event.preventDefault();
});

let focusAfterSwap = [];

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { target, requestConfig } = detail;
  if (requestConfig.elt === target && isBusy(target)) detail.shouldSwap = false;
  if (target.id === "more") document.getElementById("known").dataset.extended = "yes";
  // When a card goes, the keyboard moves to its neighbour rather than to the top of the page.
  if (target.matches("[data-piece]") && target.contains(document.activeElement)) {
    const neighbour = target.nextElementSibling ?? target.previousElementSibling;
    focusAfterSwap = [target.id, neighbour?.id, target.closest("#queue") ? "queue-heading" : "content"];
  }
});

document.addEventListener("htmx:afterSwap", () => {
  const next = focusAfterSwap.map((id) => document.getElementById(id)).find(Boolean);
  focusAfterSwap = [];
  if (document.activeElement === document.body) next?.focus({ preventScroll: !next.matches(".proposal") });
});

// What a person has typed outlives a swap: an edit that is open in the list, and the next fact in the Add box.
let afterSwap = null;

document.addEventListener("htmx:beforeSwap", ({ detail: { target, requestConfig, xhr } }) => {
  if (requestConfig.verb === "post" && target.id !== "add-hints") changedInList = Boolean(target.closest("#known"));
  if (target.id === "known") {
    const open = [...target.querySelectorAll("[data-open]")];
    afterSwap = () => open.forEach(putBack);
  } else if (target.id === "add" && xhr.status === 200) {
    const next = target.elements.text.value.replace(requestConfig.formData.get("text"), "");
    afterSwap = () => (document.getElementById("add").elements.text.value = next);
  }
});

function putBack(form) {
  if (form.isConnected) return;
  const row = document.getElementById(form.id);
  if (row) row.replaceWith(form);
  else document.getElementById("known").insertAdjacentElement("afterbegin", Object.assign(document.createElement("div"), { className: "card rows" })).append(form);
  htmx.process(form);
}

document.addEventListener("htmx:afterSwap", () => {
  afterSwap?.();
  afterSwap = null;
});
