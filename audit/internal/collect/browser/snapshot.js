// Serialises the document, up to `limit` characters, with the content of each
// open shadow root inside its host: that is text which a visitor sees.
(limit) => {
  const inert = document.implementation.createHTMLDocument(); // loads and runs nothing

  const copyWithShadows = (element) => {
    const copy = inert.importNode(element, true);

    // The two trees have the same shape, so each element has its copy at the same index.
    const originals = [element, ...element.querySelectorAll("*")];
    const copies = [copy, ...copy.querySelectorAll("*")];
    originals.forEach((host, i) => {
      const shadowChildren = [...(host.shadowRoot?.childNodes ?? [])];
      for (const child of shadowChildren.reverse()) {
        copies[i].prepend(child instanceof Element ? copyWithShadows(child) : inert.importNode(child));
      }
    });
    return copy;
  };

  const root = document.documentElement;
  const html = "<!DOCTYPE html>" + (root ? copyWithShadows(root).outerHTML : "");
  return html.slice(0, limit).toWellFormed(); // the cut may split a surrogate pair
}
