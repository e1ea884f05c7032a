package wellknown

import (
	"cmp"
	"errors"
	"strings"
)

// maxCatalogDepth is how many levels of nested catalogs the AI Catalog specification asks a client to read.
const maxCatalogDepth = 4

// catalogEntry is an entry of an AI Catalog. It links to what it describes, or holds it.
type catalogEntry struct {
	Type, MediaType, URL string
	Data                 object
}

func (e catalogEntry) hasType(prefix string) bool {
	return strings.HasPrefix(strings.ToLower(cmp.Or(e.Type, e.MediaType)), prefix)
}

func (e catalogEntry) isCatalog() bool { return e.hasType("application/ai-catalog") }

// withNested returns entries, and after each those of the catalog that it holds.
func withNested(entries []catalogEntry, depth int) []catalogEntry {
	var all []catalogEntry
	for _, entry := range entries {
		all = append(all, entry)
		if entry.isCatalog() && depth < maxCatalogDepth {
			all = append(all, withNested(as[[]catalogEntry](entry.Data["entries"]), depth+1)...)
		}
	}
	return all
}

// readCatalog looks for an MCP server's entry that links to its card or holds it.
func readCatalog(entries []catalogEntry) (MCPForm, error) {
	problem := ErrNoMCPEntry
	for _, entry := range withNested(entries, 0) {
		if !entry.hasType("application/mcp-server") {
			continue
		}
		if entry.URL != "" || len(entry.Data) > 0 {
			return MCPCatalog, nil
		}
		problem = errors.New("its MCP entry has neither url nor data")
	}
	return "", problem
}

// NestedCatalogs returns the addresses, as written, of the catalogs that an AI Catalog links to.
func NestedCatalogs(body []byte) []string {
	type catalog struct{ Entries []catalogEntry }
	var hrefs []string
	for _, entry := range withNested(as[catalog](body).Entries, 0) {
		if entry.isCatalog() && entry.URL != "" {
			hrefs = append(hrefs, entry.URL)
		}
	}
	return hrefs
}
