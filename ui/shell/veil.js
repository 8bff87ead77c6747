// Hides a page that was drawn before its tab could offer what it has saved. tab.js lifts the veil.
function veil(visit) {
  if (window.logitLabTab?.visit === visit || !sessionStorage.getItem("logit-lab")) return;
  const style = document.getElementById("ll-veil") ?? document.head.appendChild(document.createElement("style"));
  style.id = "ll-veil";
  style.textContent = '[data-testid="stMainBlockContainer"] { opacity: 0; }';
}
