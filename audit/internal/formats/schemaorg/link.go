package schemaorg

import "strings"

// asides are the properties whose values are other things than the page's subject.
var asides = []string{
	"itemlistelement", "isrelatedto", "issimilarto", "isaccessoryorsparepartfor", "isconsumablefor",
	"citation", "mentions", "isbasedon", "comment", "liveblogupdate", "sharedcontent",
}

// referring are the properties in which plain text may be an item's id.
var referring = []string{"author", "publisher", "brand", "offers", "seller", "mainentity", "isvariantof", "hasvariant", "aggregaterating", "review"}

// link joins the items that share an id, and completes what they say of each other.
func (d *Data) link() {
	byID := map[string]*Item{}
	for _, it := range d.all {
		if it.id == "" {
			continue
		}
		key := d.absolute(it.id)
		if byID[key] == nil {
			byID[key] = &Item{id: key, Syntax: it.Syntax, properties: map[string][]Value{}}
		}
		it.shared = byID[key]
	}
	for _, it := range d.all {
		for _, property := range referring {
			for i, value := range it.properties[property] {
				if value.Item == nil && isAddress(value.Text) {
					it.properties[property][i].Item = byID[d.absolute(value.Text)]
				}
			}
		}
	}
	for _, it := range d.all {
		it.share()
	}
	for _, it := range d.all {
		it.invert()
		it.setAside()
	}
}

func (d *Data) absolute(id string) string {
	if strings.IndexAny(id, "#/") == 0 {
		if address, err := d.base.Parse(id); err == nil {
			return address.String()
		}
	}
	return id
}

func (it *Item) share() {
	if it.shared == nil {
		return
	}
	for _, name := range it.types {
		it.shared.addType(name)
	}
	for property, values := range it.properties {
		known := it.shared.properties[property]
		it.shared.properties[property] = append(known, first(mostShared-len(known), values)...)
	}
}

// invert tells a product of the offer, variant, rating or review that names it.
func (it *Item) invert() {
	tell := func(property, inverse string) {
		for _, value := range it.properties[property] {
			target := value.Item
			if target == nil {
				continue
			}
			if target.shared != nil {
				target = target.shared
			}
			if len(target.properties[inverse]) < mostShared {
				target.add(inverse, Value{Item: it, Repaired: it.Repaired})
			}
		}
	}
	tell("itemoffered", "offers")
	tell("isvariantof", "hasvariant")
	if it.Is("AggregateRating") {
		tell("itemreviewed", "aggregaterating")
	} else {
		tell("itemreviewed", "review")
	}
}

// setAside marks what the item merely lists or mentions. The last step of a breadcrumb is the page itself.
func (it *Item) setAside() {
	if it.Is("BreadcrumbList") {
		return
	}
	mark := func(other *Item) {
		other.aside = true
		if other.shared != nil {
			other.shared.aside = true
		}
	}
	for _, property := range asides {
		for _, value := range it.properties[property] {
			if value.Item == nil {
				continue
			}
			mark(value.Item)
			if listed := value.Item.Values("item"); len(listed) > 0 && listed[0].Item != nil {
				mark(listed[0].Item)
			}
		}
	}
}
