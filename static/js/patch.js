// Brings a panel up to date in place, so that focus, scrolling, open sections and typed text survive.
// An element whose `data-key` changed is a different thing, and is replaced whole.

export function patch(panel, html) {
  const template = document.createElement("template");
  template.innerHTML = html; // escaped by the server's templates
  patchChildren(panel, template.content);
}

function patchChildren(parent, fresh) {
  const wanted = [...fresh.childNodes];
  const keys = new Set(wanted.map(keyOf));
  for (const child of [...parent.children]) if (keyOf(child) && !keys.has(keyOf(child))) child.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    const match = findMatch(node, next);
    if (!match) {
      parent.insertBefore(node, next);
      continue;
    }
    removeUntil(next, match);
    patchNode(match, node);
    next = match.nextSibling;
  }
  removeUntil(next, null);
}

/** The first old node of the same kind. One with a key is still wanted, so the search does not pass it. */
function findMatch(node, old) {
  for (; old; old = old.nextSibling) {
    if (old.nodeName === node.nodeName && keyOf(old) === keyOf(node)) return old;
    if (keyOf(old)) return null;
  }
}

function removeUntil(node, end) {
  while (node !== end) {
    const stale = node;
    node = node.nextSibling;
    stale.remove();
  }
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
