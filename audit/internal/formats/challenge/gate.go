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
	saysSo := n.within(small) && slices.ContainsFunc(n.sentences, signInStatements.occurIn)
	if !hasPasswordField(n.page) {
		return n.within(tiny) && (saysSo || n.hasOwnHeadline(signInHeadlines, 0))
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
	return n.within(small) && isLoneForm(own)
}

// isLoneForm reports whether some content is a form under a single heading. A login box beside other content has its own.
func isLoneForm(content *page.Content) bool {
	submits := slices.ContainsFunc(content.Buttons, func(button page.Control) bool { return button.Submits })
	return submits && content.Text != "" && len(content.Headings) <= 1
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
	// A banner over an app's shell is all of that page's text too, but it leaves the title alone and needs the app's script.
	return n.hasOwnHeadline(consentHeadlines, spareWords) || (accept.Submits && len(n.page.Scripts) == 0 && n.within(small))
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
	return n.within(small) && n.hasOwnHeadline(ageHeadlines, spareWords)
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
