package schemaorg

import (
	"slices"
	"strings"
)

// Owners returns the organizations that the page presents as its own: not a product's brand,
// an author's employer or the members of a list.
func (d *Data) Owners() Subject {
	var owners Subject
	queue := slices.Clone(d.roots)
	seen := map[*Item]bool{}
	others := map[*Item]bool{}
	for _, it := range d.all {
		for _, value := range slices.Concat(it.properties["brand"], it.properties["manufacturer"]) {
			if value.Item != nil && value.Item.shared != nil && it.Is("Product") && !d.isHome(value.Item.Text("url")) {
				others[value.Item.shared] = true
			}
		}
	}
	for i := 0; i < len(queue) && i < mostValues; i++ {
		it := queue[i]
		if it.aside || seen[it] || i < len(d.roots) && others[it.shared] {
			continue
		}
		seen[it] = true
		if it.Is("Organization") {
			owners = append(owners, it)
		}
		for _, lead := range []string{"publisher", "provider", "copyrightHolder", "mainEntity", "isPartOf", "offers", "seller"} {
			if len(queue) < mostValues {
				queue = append(queue, it.Items(lead)...)
			}
		}
	}
	return owners
}

// isHome reports whether an address is this site's home page, as that of a shop's own brand is.
func (d *Data) isHome(address string) bool {
	u, err := d.base.Parse(address)
	return err == nil && address != "" && len(u.Path) <= 1 && strings.TrimPrefix(u.Host, "www.") == strings.TrimPrefix(d.base.Host, "www.")
}
