package schemaorg

import (
	"slices"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/internal/host"
)

// ownerLinks are the properties that may lead from a page's items to the organization behind the page.
var ownerLinks = []string{"publisher", "provider", "copyrightHolder", "mainEntity", "isPartOf", "offers", "seller"}

// Owners returns the organizations that the page presents as its own: not a product's brand,
// an author's employer or the members of a list.
func (d *Data) Owners() Subject {
	var owners Subject
	otherBrands := d.otherBrands()
	seen := map[*Item]bool{}

	queue := slices.Clone(d.roots)
	for i := 0; i < len(queue) && i < maxValues; i++ {
		it := queue[i]
		// A brand may be described at the top of a graph. It is an owner only if a property leads to it.
		isRoot := i < len(d.roots)
		if it.aside || seen[it] || (isRoot && otherBrands[it.shared]) {
			continue
		}
		seen[it] = true

		if it.Is("Organization") {
			owners = append(owners, it)
		}
		for _, property := range ownerLinks {
			if len(queue) < maxValues {
				queue = append(queue, it.Items(property)...)
			}
		}
	}
	return owners
}

// otherBrands returns the shared items of the products' brands and manufacturers, less the shop's own brand.
func (d *Data) otherBrands() map[*Item]bool {
	brands := map[*Item]bool{}
	for _, it := range d.all {
		for _, value := range slices.Concat(it.properties["brand"], it.properties["manufacturer"]) {
			brand := value.Item
			if brand == nil || brand.shared == nil {
				continue
			}
			if it.Is("Product") && !d.isHome(brand.Text("url")) {
				brands[brand.shared] = true
			}
		}
	}
	return brands
}

// isHome reports whether an address is this site's home page, as that of a shop's own brand is.
func (d *Data) isHome(reference string) bool {
	u := address.Resolve(d.base, reference)
	if u == nil || reference == "" {
		return false
	}
	return len(u.Path) <= 1 && host.WithoutWWW(u.Host) == host.WithoutWWW(d.base.Host)
}
