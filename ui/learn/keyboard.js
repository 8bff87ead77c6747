// Plotly's Play and Pause are bare SVG, which the keyboard cannot reach.
window.plotlyButtonWatcher ??= new MutationObserver(() => {
  for (const button of document.querySelectorAll(".updatemenu-button:not([tabindex])")) {
    button.setAttribute("tabindex", "0");
    button.setAttribute("role", "button");
    button.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") {
        event.preventDefault();
        button.dispatchEvent(new MouseEvent("click"));
      }
    });
  }
});
window.plotlyButtonWatcher.observe(document.body, { childList: true, subtree: true });
