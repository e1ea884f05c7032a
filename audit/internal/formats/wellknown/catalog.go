package wellknown

import (
	"slices"
)

// APICatalog is a linkset of a site's APIs.
type APICatalog struct {
	Links        int      // to APIs, their descriptions and further catalogs
	Descriptions []string // the targets of its service-desc links, as written
}

// ReadAPICatalog reads an RFC 9727 catalog.
func ReadAPICatalog(body []byte) (APICatalog, error) {
	type link struct{ Href string }
	var document struct {
		Linkset []struct {
			Item     []link
			Desc     []link `json:"service-desc"`
			Doc      []link `json:"service-doc"`
			Meta     []link `json:"service-meta"`
			Catalogs []link `json:"api-catalog"`
		}
	}
	var catalog APICatalog
	if err := decode(body, &document, "linkset"); err != nil {
		return catalog, err
	}
	for _, api := range document.Linkset {
		for _, target := range api.Desc {
			if target.Href != "" {
				catalog.Links++
				catalog.Descriptions = append(catalog.Descriptions, target.Href)
			}
		}
		for _, target := range slices.Concat(api.Item, api.Doc, api.Meta, api.Catalogs) {
			if target.Href != "" {
				catalog.Links++
			}
		}
	}

	if document.Linkset != nil && len(document.Linkset) == 0 {
		return catalog, ErrEmpty
	}
	return catalog, required{"linkset with a link to an API": catalog.Links > 0}.check()
}
