// What every tab can use. The few things that Gradio's event handlers need are on `window.ecoagent`.

export const ecoagent = (window.ecoagent = {
  serial: new URLSearchParams(location.search).get("phone") ?? "",
  showTab: (name) => document.querySelector(`#tabs [role=tab][data-tab-id="${name}"]`)?.click(),
  showPhone(serial) {
    ecoagent.serial = serial;
    remember("phone", serial);
    dispatchEvent(new Event("phonechosen"));
    ecoagent.showTab("console");
  },
});

/** In the address, so that it outlasts a reload and each browser tab can have its own. */
function remember(name, value) {
  const address = new URL(location);
  address.searchParams.set(name, value);
  history.replaceState(null, "", address);
}

const switchTheme = () => remember("__theme", document.body.classList.toggle("dark") ? "dark" : "light");
document.body.append(h("button", { id: "theme", ariaLabel: "Switch between light and dark", onclick: switchTheme }));

/** Send JSON or a file. A refusal is thrown as an Error that has the server's `message` and `problems`. */
export async function post(path, body = {}) {
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": body instanceof Blob ? "application/octet-stream" : "application/json" },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("The console's server does not answer. Check that it is still running.");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  throw Object.assign(new Error(`The server refused that (status ${response.status}). Reload the page.`), answer);
}

export function socket(path, serial) {
  return new WebSocket(`${location.origin.replace("http", "ws")}${path}?phone=${encodeURIComponent(serial)}`);
}

/** Build an element. Children that are strings become text, never markup. */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...children.flat().filter((child) => child));
  return Object.assign(element, properties);
}

export function toast(message) {
  document.querySelector(".eco-toast")?.remove();
  const note = h("p", { className: "eco-toast", role: "alert", onclick: () => note.remove() }, message);
  document.body.append(note);
  setTimeout(() => note.remove(), 8000);
}
