// Brings a panel up to date in place, so that focus, scrolling, open sections and typed text survive.
// An element whose `data-key` changed is a different thing, and is replaced whole.

export function patch(panel, html) {
  const template = document.createElement("template");
  template.innerHTML = html; // escaped by the server's templates
  patchChildren(panel, template.content);
}

function patchChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  const keys = new Set(wanted.map(keyOf));
  for (const node of [...old.children]) if (keyOf(node) && !keys.has(keyOf(node))) node.remove();
  wanted.forEach((node, index) => {
    const candidates = [...old.childNodes].slice(index);
    const match = candidates.find((other) => other.nodeName === node.nodeName && keyOf(other) === keyOf(node));
    if (!match || (!keyOf(node) && candidates.slice(0, candidates.indexOf(match)).some(keyOf))) {
      return old.insertBefore(node, candidates[0] ?? null);
    }
    while (old.childNodes[index] !== match) old.childNodes[index].remove();
    patchNode(match, node);
  });
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
}

function patchNode(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
}

const keyOf = (node) => node.dataset?.key;
