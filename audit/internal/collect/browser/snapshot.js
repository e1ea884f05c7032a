// Serialises the document, up to `limit` characters, with the content of each
// open shadow root inside its host: that is text which a visitor sees.
(limit) => {
  const inert = document.implementation.createHTMLDocument(); // loads and runs nothing
  const copy = (element) => {
    const clone = inert.importNode(element, true);
    const clones = [clone, ...clone.querySelectorAll("*")];
    [element, ...element.querySelectorAll("*")].forEach((host, i) => {
      for (const child of [...(host.shadowRoot?.childNodes ?? [])].reverse()) {
        clones[i].prepend(child instanceof Element ? copy(child) : inert.importNode(child));
      }
    });
    return clone;
  };
  const root = document.documentElement;
  return ("<!DOCTYPE html>" + (root ? copy(root).outerHTML : "")).slice(0, limit).toWellFormed();
}
