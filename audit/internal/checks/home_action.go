package checks

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

func judgePricing(_ *site, home sight) verdict {
	for price := range page.Prices(home.page.Text) {
		return pass("a price stands in the text").quoting(price)
	}
	if price := home.page.Data().Find("Offer").LowestPrice(); price.Amount > 0 {
		return pass("an Offer has a price").quoting(price.Written).ifRepaired(price.Repaired)
	}
	for _, anchor := range home.page.Anchors {
		if pricingPhrases.names(anchor) && isRealLink(home.page, anchor) {
			return pass("links to pricing").quoting(anchor.Href)
		}
	}
	return fail(finding.Absent, "no price, Offer or link to pricing")
}

func judgeCallToAction(_ *site, home sight) verdict {
	call, found := mainCall(&home.page.Visible)
	switch {
	case !found:
		return fail(finding.Absent, "no call to action was found")
	case call.Submits:
		return fail("form", "the main call to action sends a form, and is no link").quoting(call.Name())
	case !isRealLink(home.page, call):
		return fail("script_only", "the main call to action needs JavaScript").quoting(call.Name())
	case call.Name() == "":
		return fail("no_text", "the main call to action has no text").quoting(call.Href)
	}
	return pass("the main call to action is a link").quoting(call.Name())
}

// isRealLink reports whether a control leads somewhere without JavaScript.
func isRealLink(p *page.Page, control page.Control) bool {
	if fragment, ok := strings.CutPrefix(control.Href, "#"); ok {
		return len(fragment) > 1 && strings.IndexAny(fragment, "!/") != 0
	}
	return control.Href != "" && (p.Resolve(control.Href) != nil || strings.HasPrefix(control.Href, "mailto:") || strings.HasPrefix(control.Href, "tel:"))
}

// mainCall picks the control that most looks like a call to action, the first among equals.
// Whether it is a link plays no part, since that is what is judged.
func mainCall(v *page.Visible) (call page.Control, found bool) {
	best := 0
	for _, controls := range [][]page.Control{v.Anchors, v.Buttons} {
		for _, control := range controls {
			if weight := prominence(control); weight > best || weight == best && control.Order < call.Order {
				call, best = control, weight
			}
		}
	}
	return call, best > 0
}

// prominence is 0 for what is no call to action. Words of action outweigh looks, and looks outweigh position.
func prominence(control page.Control) int {
	name := control.Name()
	if control.Region == page.Dialog || control.Opens || !isLabel(name) {
		return 0
	}
	classes := strings.FieldsFunc(strings.ToLower(control.Class), func(r rune) bool { return r == ' ' || r == '-' || r == '_' })
	styledAs := func(names ...string) bool {
		return slices.ContainsFunc(classes, func(class string) bool { return slices.Contains(names, class) })
	}
	weight := 0
	switch {
	case actionPhrases.in(name):
		weight = 8
	case styledAs("cta") || name != "" && styledAs("btn", "button") && styledAs("primary"):
		weight = 4
	case invitingPhrases.in(name) || pricingPhrases.in(name) || name != "" && styledAs("btn", "button"):
		weight = 1
	}
	switch {
	case weight == 0 || furniturePhrases.in(name):
		return 0
	case control.Region == page.Footer || control.Region == page.Aside:
		return 1
	case control.Region == page.Body && control.InMain:
		weight += 2
	}
	if styledAs("cta", "primary") {
		weight++
	}
	return weight + 1
}
