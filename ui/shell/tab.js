// Keeps the secret and the choices in this tab's own storage, and offers them to each new connection.
const KEY = "logit-lab";

function read() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null; // storage is blocked
  }
}

function write(saved) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(saved));
  } catch {
    // Storage is blocked or full. The visit goes on, and lasts as long as its connection.
  }
}

// What the run before left on the page stays hidden until this one has replaced it.
function liftVeil() {
  const style = document.getElementById("ll-veil");
  if (!style) return;
  style.id = "";
  style.textContent = '[data-stale="true"] { visibility: hidden; }';
  const finish = () => (document.querySelector('[data-stale="true"]') ? setTimeout(finish, 50) : style.remove());
  setTimeout(finish, 50);
}

export default function ({ data, setStateValue }) {
  const tab = (window.logitLabTab ??= {});
  if (data.greets) onReconnecting(() => setStateValue("reconnected", Date.now()));
  if (tab.visit !== data.visit) {
    const saved = data.isResumed ? null : read();
    if (saved) {
      const arrival = tab.visit ? "reconnect" : performance.getEntriesByType("navigation")[0]?.type;
      if (data.greets) setStateValue("saved", { ...saved, arrival });
      return;
    }
    Object.assign(tab, { visit: data.visit, time: 0 });
    liftVeil();
  }
  if (data.time >= tab.time) {
    tab.time = data.time;
    write({ secret: data.secret, project: data.project });
  }
}
