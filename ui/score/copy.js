// A browser lends its clipboard only during a click, so the click promises the text that the server then sends.

async function copy(promised) {
  if (window.ClipboardItem && navigator.clipboard) {
    const blob = promised.then((text) => new Blob([text], { type: "text/plain" }));
    return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  }
  // A page served over plain HTTP has no such clipboard.
  const text = await promised;
  const supply = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  if (!isCopied) throw new Error("The browser refused.");
}

export default function ({ data, parentElement }) {
  const copier = (window.logitLabCopier ??= {});
  copier.status = parentElement.querySelector("[role=status]");
  if (data.text !== copier.text) copier.status.textContent = "";
  copier.text = data.text;
  if (data.press) copier.deliver?.(data.text);
  if (copier.isListening) return;
  copier.isListening = true;
  document.addEventListener("click", (event) => {
    if (!event.target.closest?.(".st-key-ll_copy button")) return;
    copier.status.textContent = "";
    copy(new Promise((resolve) => (copier.deliver = resolve))).then(
      () => (copier.status.textContent = "Copied."),
      () => (copier.status.textContent = "The browser refused. Select the link below, and copy it."),
    );
  }, true);
}
