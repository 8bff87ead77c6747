// While the summary is there, style.css prints it in place of the app. It goes with the next change to the page.

export default function ({ data }) {
  if (window.logitLabPrinted !== data.press) {
    window.logitLabPrinted = data.press;
    document.getElementById("ll-summary")?.remove();
    const summary = Object.assign(document.createElement("article"), { id: "ll-summary", innerHTML: data.html });
    summary.querySelector("time").textContent = new Date().toLocaleDateString(undefined, { dateStyle: "long" });
    document.body.append(summary);
    setTimeout(() => print());
  }
  return () => document.getElementById("ll-summary")?.remove();
}
