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
    document.documentElement.dataset.visit = data.visit;
  }
  if (data.time >= tab.time) {
    tab.time = data.time;
    write({ secret: data.secret, project: data.project });
  }
}
