package genre

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
)

// Genre is a kind of page that a wave samples.
type Genre string

// The genres.
const (
	Article Genre = "article"
	Product Genre = "product"
)

// FitOf says how well an address of the given kind fits the genre.
func (g Genre) FitOf(u *url.URL, kind address.Kind) address.Fit {
	if g == Article && address.MayBeMisfiled(u, kind) {
		return address.Possible
	}
	if g == Article && kind == address.Item && address.HintsOf(u).Nameless { // as /item/123 is, which is more often a store's
		return address.Possible
	}
	return g.fitOfKind(kind)
}

// IsMisfiled reports whether a page of the genre would be misfiled at this kind of address.
func (g Genre) IsMisfiled(kind address.Kind) bool { return g.fitOfKind(kind) == address.Unfit }

func (g Genre) fitOfKind(kind address.Kind) address.Fit {
	if g == Product {
		return kind.AsProduct()
	}
	return kind.AsArticle()
}

// Address is where a page was found.
type Address struct {
	URL *url.URL
	Fit address.Fit // its own, as revised by the sitemap, feed or link that gave it; never Unfit
}

// Decision says whether a page is of a genre.
type Decision struct {
	Fits   bool
	IsList bool   // it does not fit, and mainly leads to other pages
	Why    string // in our own words, for a person
}

// Judge decides whether the page is of a genre.
func (v *View) Judge(g Genre, at Address) Decision {
	return v.Observe(g, at).Decide(fittedWeights()[g])
}

// Observation is all that a decision on one genre depends on, but for the weights.
type Observation struct {
	RuledOut string // the kind of page that it plainly is instead, or ""
	Signs    []Sign // those that it shows, of the signs that count for the genre

	suffices bool // its address is enough, and it shows no other kind
	isList   bool
	isShell  bool
	address  string // what speaks for its address
}

// Observe reads what the page shows for and against a genre.
func (v *View) Observe(g Genre, at Address) Observation {
	f := v.factsAt(at)
	o := Observation{
		RuledOut: f.whyNot(g),
		suffices: f.addressSuffices(g),
		isList:   f.isList(),
		isShell:  f.isShell,
		address:  f.describeAddress(g),
	}
	for _, sign := range signs {
		role := sign.Role(g)
		if role == Ignored || !sign.shows(f) {
			continue
		}
		o.Signs = append(o.Signs, sign)
		if role == OtherKind && !f.isShell {
			o.suffices = false
		}
	}
	return o
}

// Decide takes a page that no rule excludes if its address suffices, or if its points come to zero or more.
func (o Observation) Decide(weights Weights) Decision {
	if o.RuledOut != "" {
		return Decision{IsList: o.isList, Why: o.RuledOut}
	}

	points := weights.Start
	for _, sign := range o.Signs {
		points += weights.BySign[sign.Name]
	}
	if points < 0 && !o.suffices {
		return Decision{IsList: o.isList, Why: "it shows too little of this kind, or too much of another"}
	}
	return Decision{Fits: true, Why: o.whyTaken(weights)}
}

// whyTaken names what speaks for the address, and then the weightiest signs in the page's favour.
func (o Observation) whyTaken(weights Weights) string {
	const mostSigns = 3
	inFavour := slices.DeleteFunc(slices.Clone(o.Signs), func(s Sign) bool { return s.meaning == "" || weights.BySign[s.Name] <= 0 })
	slices.SortStableFunc(inFavour, func(a, b Sign) int { return cmp.Compare(weights.BySign[b.Name], weights.BySign[a.Name]) })

	var reasons []string
	if o.address != "" {
		reasons = append(reasons, o.address)
	}
	for _, sign := range inFavour[:min(len(inFavour), mostSigns)] {
		reasons = append(reasons, sign.meaning)
	}
	if o.isShell {
		reasons = append(reasons, "next to no text without JavaScript")
	}
	if len(reasons) == 0 {
		return "nothing shows another kind of page"
	}
	return strings.Join(reasons, "; ")
}
