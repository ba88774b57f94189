// Files that are dropped anywhere on the page, or chosen, go straight to their preview.

const importForm = byId("import");
const { file: chooser, text: pasted } = importForm.elements;
const importStatus = importForm.querySelector("[role=status]");
const atRest = importStatus.textContent;

function preview() {
  const bytes = [...chooser.files].reduce((sum, { size }) => sum + size, 0);
  if (bytes > Number(importForm.dataset.mostBytes)) {
    showError("That is over 50 MB, which is the most for one import. Split it into smaller files.");
    chooser.value = "";
  } else if (chooser.files.length && !pasted.value.trim()) importForm.requestSubmit();
}

chooser.addEventListener("change", preview);
importForm.addEventListener("submit", () => (importStatus.textContent = "Reading…"));
// After Back, the last file would still be chosen, and choosing it again would do nothing.
window.addEventListener("pageshow", () => {
  chooser.value = "";
  importStatus.textContent = atRest;
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    importForm.classList.toggle("dropping", type === "dragover");
    if (type !== "drop") return;
    if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory))
      return showError("That is a folder. Zip it, or drop the files in it.");
    chooser.files = event.dataTransfer.files;
    preview();
  });
}
