package schemaorg

// asideProperties are those whose values are only listed or mentioned, and so are not the page's subject.
var asideProperties = []string{
	"itemlistelement", "isrelatedto", "issimilarto", "isaccessoryorsparepartfor", "isconsumablefor",
	"citation", "mentions", "isbasedon", "comment", "liveblogupdate", "sharedcontent",
}

// referenceProperties are those in which plain text may be an item's id.
var referenceProperties = []string{
	"author", "publisher", "brand", "offers", "seller", "mainentity", "isvariantof", "hasvariant", "aggregaterating", "review",
}

// link joins the items that share an id, and completes what they say of each other.
// Each step needs the one before to be done for every item.
func (d *Data) link() {
	sharedByID := d.makeSharedItems()
	for _, it := range d.all {
		d.resolveReferences(it, sharedByID)
	}
	for _, it := range d.all {
		it.addToShared()
	}
	for _, it := range d.all {
		it.addInverses()
		it.markAsides()
	}
}

// makeSharedItems gives all the items with one id the same, empty shared item. It returns those by absolute id.
func (d *Data) makeSharedItems() map[string]*Item {
	sharedByID := map[string]*Item{}
	for _, it := range d.all {
		if it.id == "" {
			continue
		}
		id := d.absolute(it.id)
		if sharedByID[id] == nil {
			sharedByID[id] = &Item{id: id, Syntax: it.Syntax, properties: map[string][]Value{}}
		}
		it.shared = sharedByID[id]
	}
	return sharedByID
}

// resolveReferences points each of an item's values that is only an id at the item with that id.
func (d *Data) resolveReferences(it *Item, sharedByID map[string]*Item) {
	for _, property := range referenceProperties {
		values := it.properties[property]
		for i, value := range values {
			if value.Item == nil && isAddress(value.Text) {
				values[i].Item = sharedByID[d.absolute(value.Text)]
			}
		}
	}
}

// absolute resolves a relative id against the page's address, and returns any other as it is.
func (d *Data) absolute(id string) string {
	if !isRelative(id) {
		return id
	}
	address, err := d.base.Parse(id)
	if err != nil {
		return id
	}
	return address.String()
}

// addToShared copies an item's types and values to its shared item.
func (it *Item) addToShared() {
	if it.shared == nil {
		return
	}
	for _, name := range it.types {
		it.shared.addType(name)
	}
	for property, values := range it.properties {
		known := it.shared.properties[property]
		it.shared.properties[property] = append(known, first(maxSharedValues-len(known), values)...)
	}
}

// addInverses adds an offer, variant, rating or review to the product that it names.
func (it *Item) addInverses() {
	it.addInverse("itemoffered", "offers")
	it.addInverse("isvariantof", "hasvariant")
	if it.Is("AggregateRating") {
		it.addInverse("itemreviewed", "aggregaterating")
	} else {
		it.addInverse("itemreviewed", "review")
	}
}

// addInverse makes the item a value of the inverse property in each item that its property leads to.
func (it *Item) addInverse(property, inverse string) {
	for _, value := range it.properties[property] {
		target := value.Item
		if target == nil {
			continue
		}
		if target.shared != nil {
			target = target.shared
		}
		if len(target.properties[inverse]) < maxSharedValues {
			target.add(inverse, Value{Item: it, Repaired: it.Repaired})
		}
	}
}

// markAsides marks what the item merely lists or mentions. A breadcrumb is exempt, since its last step is the page itself.
func (it *Item) markAsides() {
	if it.Is("BreadcrumbList") {
		return
	}
	mark := func(other *Item) {
		other.aside = true
		if other.shared != nil {
			other.shared.aside = true
		}
	}
	for _, property := range asideProperties {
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
