package challenge

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

func (n *notice) isGate() bool { return n.asksToSignIn() || n.asksForConsent() || n.asksForAge() }

// isAtGateAddress reports whether the page's address names a gate, or says where the visitor is to go back to.
func (n *notice) isAtGateAddress() bool { return hasName(n.url, gateNames) || hasReturnAddress(n.url) }

// isBareAtGateAddress finds the gates that are drawn by script, or are in a language that we do not read.
func (n *notice) isBareAtGateAddress() bool {
	isBare := n.page.IsShell() || (n.within(medium) && hasForm(n.page))
	return isBare && n.isAtGateAddress()
}

func hasPasswordField(p *page.Page) bool {
	return slices.ContainsFunc(p.Fields, func(field page.Field) bool { return field.Type == "password" })
}

// asksToSignIn reports whether a page is there to take a password or a name. One that has a login box beside its content is not.
func (n *notice) asksToSignIn() bool {
	saysSo := n.within(small) && n.mentions(signInStatements)
	if !hasPasswordField(n.page) {
		asksForName := n.hasField("email", "text") || !n.leadsIntoSite()
		return n.within(tiny) && asksForName && (saysSo || n.hasOwnHeadline(signInHeadlines, 0))
	}

	// A sign-in page may have all of the site's menus around it.
	own := n.page.Own()
	switch {
	case n.isAtGateAddress():
		return own.Characters() <= medium.characters
	case own.Characters() > small.characters:
		return false
	case n.hasOwnHeadline(signInHeadlines, spareWords), signInStatements.occurIn(wordsOf(own.Text)):
		return true
	case saysSo, n.isHeadlined(unbuiltHeadlines, spareWords):
		return n.within(small)
	}
	return n.within(small) && n.isLoneForm()
}

// isLoneForm reports whether the page's own content is a form under a single heading, with no way on.
// A login box beside other content has a heading of its own.
func (n *notice) isLoneForm() bool {
	own := n.page.Own()
	if len(own.Headings) == 0 && len(n.page.Scripts) > 0 && n.hasField("text", "email") {
		return false // an app's shell may keep a form for password managers to fill in
	}
	submits := slices.ContainsFunc(own.Buttons, func(button page.Control) bool { return button.Submits })
	return submits && own.Text != "" && len(own.Headings) <= 1 && countSiteLinks(n.page, own.Anchors, n.url) == 0
}

// asksForConsent reports whether a page holds a request for consent, and nothing else.
func (n *notice) asksForConsent() bool {
	if !n.within(large) {
		return false
	}
	accept, found := n.acceptControl()
	if !found || !consentTerms.occurIn(wordsOf(n.page.Text)) {
		return false
	}
	if n.isAtGateAddress() {
		return true
	}

	if n.isHeadlined(policyHeadlines, spareWords) || !n.speaksOnlyOfConsent() {
		return false
	}
	if n.hasOwnHeadline(consentHeadlines, spareWords) {
		return true
	}
	// A banner over an app's shell is all of that page's text too, but it has no h1 and needs the app's script.
	isWholePage := n.isHeadedRequest() || (accept.Submits && len(n.page.Scripts) == 0)
	return isWholePage && n.within(small) && !n.leadsIntoSite()
}

// isHeadedRequest reports whether the page's own content has an h1 and speaks of consent.
func (n *notice) isHeadedRequest() bool {
	own := n.page.Own()
	hasH1 := slices.ContainsFunc(own.Headings, func(heading page.Heading) bool { return heading.Level == 1 })
	return hasH1 && consentTerms.occurIn(wordsOf(own.Text))
}

// acceptControl returns the first button or link by which a visitor agrees. That of a banner over other content does not count.
func (n *notice) acceptControl() (page.Control, bool) {
	controls := slices.Concat(n.page.Buttons, n.page.Anchors)
	if own := n.page.Own(); !own.IsShell() && !n.isAtGateAddress() {
		controls = slices.Concat(own.Buttons, own.Anchors)
	}
	for _, control := range controls {
		if acceptLabels.makeUp(wordsOf(control.Name()), spareWords) {
			return control, true
		}
	}
	return page.Control{}, false
}

// speaksOnlyOfConsent reports whether nearly all of the page's prose is about cookies, data or agreeing.
func (n *notice) speaksOnlyOfConsent() bool {
	const shortestProse = 40 // characters; a shorter line is a label

	var onConsent, other int
	for line := range strings.Lines(n.page.Text) {
		length := utf8.RuneCountInString(line)
		switch {
		case consentTerms.occurIn(wordsOf(line)):
			onConsent += length
		case length >= shortestProse:
			other += length
		}
	}
	return onConsent >= 3*other
}

func (n *notice) asksForAge() bool {
	if !n.within(small) {
		return false
	}
	asksInText := hasForm(n.page) && !n.leadsIntoSite() && ageHeadlines.occurIn(wordsOf(n.page.Own().Text))
	return asksInText || n.hasOwnHeadline(ageHeadlines, spareWords)
}

// hasOwnHeadline is isHeadlined, but for a heading in a banner or a dialog over something else.
func (n *notice) hasOwnHeadline(list phrases, otherWords int) bool {
	if n.isTitled(list, otherWords) {
		return true
	}
	own := n.page.Own()
	if own.Text == "" && !n.mayBeAppShell() {
		return n.isHeadlined(list, otherWords)
	}
	return list.makeUp(wordsOf(firstHeading(own.Headings)), otherWords)
}

// mayBeAppShell reports whether the page has no content of its own, and a script that may draw some.
func (n *notice) mayBeAppShell() bool { return n.page.Own().Text == "" && len(n.page.Scripts) > 0 }
