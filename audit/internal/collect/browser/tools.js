// Lists the page's WebMCP tools. The result is null where the API is missing:
// in an older browser, and on a page that is not served securely.
(async () => {
  const maxNames = 100;
  const maxNameLength = 128;

  const tools = await document.modelContext?.getTools?.();
  if (!tools) {
    return null;
  }
  const names = tools.slice(0, maxNames).map((tool) => tool.name.slice(0, maxNameLength).toWellFormed());
  return { count: tools.length, names };
})();
