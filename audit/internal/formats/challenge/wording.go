package challenge

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// The more plainly a page says that it is a wall, the more else it may hold.
var (
	tiny   = size{characters: 400, siteLinks: 2}
	small  = size{characters: 700, siteLinks: 3}
	medium = size{characters: 2000, siteLinks: 8}
	large  = size{characters: 5000, siteLinks: 12}
)

// spareWords is how many other words a headline may have beside a phrase, as in "Our website is coming soon".
const spareWords = 3

// byWording returns the kind of wall that a page is by what it says and what it lacks. An error status already says
// that the page is not the site, so wording then counts only where it gives a better reason than the status does.
func byWording(status int, p *page.Page, served *url.URL) Kind {
	mayBeWall := p.Characters() <= large.characters || hasPasswordField(p)
	if !mayBeWall || p.RedirectTarget() != nil {
		return None
	}

	n := newNotice(p, served)
	kind := n.kind(status)
	if kind == None || n.isWhatItsAddressNames() {
		return None
	}
	// A page for missing addresses may speak of denied access or of things to come, but it sets no test.
	if kind != Challenge && genre.Of(&p.Visible).SaysNotFound() {
		return None
	}
	return kind
}

func (n *notice) kind(status int) Kind {
	isSuccess := status/100 == 2
	switch {
	case status < http.StatusInternalServerError && n.isGate():
		return Gate
	case status == http.StatusUnauthorized && n.hasField("password"):
		return Gate
	case n.isChallenge():
		return Challenge
	case n.isPlaceholder(), isSuccess && n.announces(maintenance):
		return Placeholder
	case !isSuccess:
		return None
	case n.isBlockNotice():
		return Block
	case n.isBareAtGateAddress():
		return Gate
	}
	return n.kindByCues()
}

// topic is something that a wall may announce.
type topic struct {
	headlines  phrases
	says       func(sentence words) bool
	inPassing  bool // a working site may say it too, as of a shop that is coming soon
	amongMenus bool // the notice may stand in the template of a provider's own site
}

var (
	browserCheck = topic{headlines: challengeHeadlines, says: saysChallenge}
	refusal      = topic{headlines: blockHeadlines, says: saysBlocked, amongMenus: true}
	unbuiltSite  = topic{headlines: unbuiltHeadlines, says: saysUnbuilt, inPassing: true}
	maintenance  = topic{headlines: maintenanceHeadlines, says: saysMaintenance, inPassing: true}
)

// announces reports whether a page is a notice on a topic.
func (n *notice) announces(t topic) bool {
	if !n.within(medium) {
		return false
	}
	saidInHeadline := slices.ContainsFunc(n.headlines, t.says)
	inHeadline := saidInHeadline || n.isHeadlined(t.headlines, spareWords)
	if !inHeadline && !n.within(small) {
		return false
	}
	inText := slices.ContainsFunc(n.sentences, t.says)

	switch {
	case n.isHeadlined(t.headlines, 0):
		return inText || n.within(small)
	case inHeadline && inText:
		return n.characters <= wallCharacters && (t.amongMenus || n.siteLinks <= small.siteLinks)
	case inText:
		return n.within(small) && !n.isHeadedBySlug() && (!t.inPassing || !n.leadsIntoSite())
	}
	// A headline that only has the phrase among its words may be a trade's, as in "Your drain is blocked?"
	return inHeadline && n.within(tiny) && (saidInHeadline || !n.leadsIntoSite())
}

func (n *notice) isChallenge() bool {
	if n.hasField("textarea", "email", "tel", "password") {
		return false // a CAPTCHA there guards only the form
	}
	if n.within(tiny) && waitingTitles.makeUp(wordsOf(n.page.Title), 0) {
		return true
	}
	return n.isLoneCAPTCHA() || n.announces(browserCheck)
}

// isLoneCAPTCHA reports whether a page is a few words and a CAPTCHA, with nothing to fill in.
// An app's shell may load one too, but it has a script of its own and no form.
func (n *notice) isLoneCAPTCHA() bool {
	captchas := 0
	for _, src := range n.page.Scripts {
		if strings.Contains(src, "captcha") || strings.Contains(src, "/turnstile/") {
			captchas++
		}
	}
	isNoApp := captchas == len(n.page.Scripts) || hasForm(n.page)
	return captchas > 0 && isNoApp && n.page.IsShell() && !n.leadsIntoSite() && !n.hasField("text", "search")
}

func saysChallenge(sentence words) bool {
	saysChecking := checkingVerbs.occurIn(sentence) && checkedThings.occurIn(sentence) && !otherSubjects.occurIn(sentence)
	return saysChecking || challengeStatements.occurIn(sentence)
}

func (n *notice) isBlockNotice() bool {
	return (n.within(small) && n.isHeadlined(refusalTitles, 0)) || n.announces(refusal)
}

func saysBlocked(sentence words) bool {
	saysThingBlocked := blockingVerbs.occurIn(sentence) && blockedThings.occurIn(sentence) && !otherSubjects.occurIn(sentence)
	return saysThingBlocked || blockStatements.occurIn(sentence)
}
