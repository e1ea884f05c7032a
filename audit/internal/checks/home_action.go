package checks

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/internal/host"
)

func judgeCallToAction(_ *visitView, home fetchView) verdict {
	call, found := mainCall(home.page)
	switch {
	case !found:
		return fail(finding.Absent, "no call to action was found")
	case call.Submits && call.Href == "":
		return fail(finding.Form, "the main call to action sends a form, and is no link").withQuote(call.Name())
	case !isRealLink(home.page, call):
		return fail(finding.ScriptOnly, "the main call to action needs JavaScript").withQuote(call.Name())
	case call.Name() == "":
		return fail(finding.NoText, "the main call to action has no text").withQuote(call.Href)
	}
	return pass("the main call to action is a link").withQuote(call.Name())
}

// isRealLink reports whether a control leads somewhere without JavaScript.
func isRealLink(p *page.Page, control page.Control) bool {
	if fragment, ok := strings.CutPrefix(control.Href, "#"); ok {
		isScriptRoute := strings.HasPrefix(fragment, "!") || strings.HasPrefix(fragment, "/")
		return len(fragment) > 1 && !isScriptRoute
	}
	if strings.HasPrefix(control.Href, "mailto:") || strings.HasPrefix(control.Href, "tel:") {
		return true
	}
	return control.Href != "" && p.Resolve(control.Href) != nil
}

// mainCall picks the control that most looks like a call to action, the first among equals.
// Whether it is a link plays no part, since that is what is judged.
func mainCall(p *page.Page) (call page.Control, found bool) {
	buttonsNamed := map[string]int{}
	for _, button := range p.Buttons {
		buttonsNamed[button.Name()]++
	}

	best := 0
	for _, controls := range [][]page.Control{p.Anchors, p.Buttons} {
		for _, control := range controls {
			weight := prominence(control)
			if weight == 0 || isNoCall(p, control) {
				continue
			}
			// A buy button that is repeated under each product of a grid is not the page's one call.
			if buttonsNamed[control.Name()] > mostRepeats && genre.IsBuyLabel(control.Name()) {
				weight = baseProminence
			}
			winsTie := weight == best && control.Order < call.Order
			if weight > best || winsTie {
				call = control
				best = weight
			}
		}
	}
	return call, best > 0
}

// mostRepeats is how often a page may show the buy button of its one product.
const mostRepeats = 2

// isNoCall reports whether a control is a logo, a menu's toggle or part of a newsletter's form, however it is worded or styled.
func isNoCall(p *page.Page, control page.Control) bool {
	if isNewsletterButton(control) || classWordsOf(control).hasAny("logo", "toggle", "toggler", "burger", "hamburger", "share") {
		return true
	}
	if !leadsHome(p, control) {
		return false
	}
	// A site's name may have a word of action in it, as "Shop Fenland" does.
	isLogo := control.Order == 0 && control.Area != page.Body && p.Resolve(control.Href).Host == p.Resolve("/").Host
	return isLogo || !actionPhrases.occurIn(control.Name())
}

// isNewsletterButton reports whether a control sends a form to join a mailing list.
func isNewsletterButton(control page.Control) bool {
	name := control.Name()
	switch {
	case control.Href != "":
		return false
	case control.AsksEmail:
		return !startPhrases.occurIn(name)
	}
	return isFreeSubscription(control) || control.Submits && subscriptionPhrases.occurIn(name)
}

// leadsHome reports whether a control links to the top of a home page.
func leadsHome(p *page.Page, control page.Control) bool {
	if control.Href == "" || strings.ContainsAny(control.Href, "#?") {
		return false
	}
	target := p.Resolve(control.Href)
	return target != nil && address.KindOf(target) == address.Home && host.SameSite(target.Host, p.Resolve("/").Host)
}

// The parts of a control's prominence. Words of action outweigh styling, and styling outweighs position.
const (
	baseProminence = 1 // of any call to action, and all that one in a footer or aside gets

	actionWordsWeight  = 8
	primaryStyleWeight = 4
	weakHintWeight     = 1

	mainContentBonus  = 2
	primaryClassBonus = 1
)

// prominence says how much a control looks like the page's main call to action. It is 0 for one that is none.
func prominence(control page.Control) int {
	name := control.Name()
	if control.Area == page.Dialog || control.Opens || !isLabel(name) {
		return 0
	}
	classes := classWordsOf(control)
	weight := callWeight(name, classes)
	if weight == 0 || utilityPhrases.occurIn(name) {
		return 0
	}
	if control.Area == page.Footer || control.Area == page.Aside || isFreeSubscription(control) {
		return baseProminence
	}

	if control.Area == page.Body {
		weight += mainContentBonus
	}
	if classes.hasAny("cta", "primary") {
		weight += primaryClassBonus
	}
	return baseProminence + weight
}

// callWeight weighs the strongest sign that a control with this text and these classes is a call to action.
func callWeight(name string, classes classWords) int {
	isButton := name != "" && classes.hasAny("btn", "button")
	switch {
	case actionPhrases.occurIn(name):
		return actionWordsWeight
	case classes.hasAny("cta"), isButton && classes.hasAny("primary"):
		return primaryStyleWeight
	case invitingPhrases.occurIn(name), pricingPhrases.occurIn(name), subscriptionPhrases.occurIn(name), isButton:
		return weakHintWeight
	}
	return 0
}

// classWords are the lower-case words of a class attribute: "btn" and "primary" for "btn-Primary".
type classWords []string

func classWordsOf(control page.Control) classWords {
	return strings.FieldsFunc(strings.ToLower(control.Class), func(r rune) bool { return r == ' ' || r == '-' || r == '_' })
}

func (words classWords) hasAny(wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
