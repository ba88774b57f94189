// Keeps the page steady while its regions refresh.

// The list does not refresh itself over a form that is open in it, or over facts that "Show more" added.
const isBusy = (region) => region.id === "known" && (region.querySelector("[data-open]") || region.dataset.extended);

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
