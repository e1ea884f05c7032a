package reply

import (
	"net/url"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
)

// RedirectTarget returns where the reply leads, by its Location or by a meta refresh, or nil.
func (r *Reply) RedirectTarget() *url.URL {
	location := r.Header.Get("Location")
	if r.Status/100 == 3 && location != "" {
		return address.Resolve(r.URL, location)
	}
	return r.Refresh()
}

// Refresh returns the address to which a page sends a browser at once by a meta refresh, or nil.
// An error page's refresh does not count, and nor does a wall's.
func (r *Reply) Refresh() *url.URL {
	if !r.OK() || !r.IsHTML() {
		return nil
	}
	p, err := r.Page()
	if err != nil {
		return nil
	}
	return p.RedirectTarget()
}
