package address

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/host"
)

// The codes in which sites are commonly published. Those that more often name a section, such as tv, ai and ki, are left out.
var (
	languageCodes = setOf(`af am ar az be bg bn bs ca cs cy da de el en es et eu fa fi fil fr ga gl gu he hi hr hu hy id is it iw ja
		ka kk km kn ko ky lb lo lt lv mk ml mn mr ms mt my nb ne nl nn no pa pl ps pt ro ru si sk sl sq sr sv sw ta te th tl tr uk
		ur uz vi zh`)
	regionCodes = setOf(`ae al ar at au ba bd be bg bh bo br by ca ch cl cn co cr cy cz de dk do dz ec ee eg es eu fi fr gb ge gh gr gt
		hk hn hr hu id ie il in iq ir is it jo jp ke kr kw kz lb li lk lt lu lv ma mc md me mk mo mt mx my ng ni nl no nz om pa pe ph pk
		pl pr pt py qa ro rs ru sa se sg si sk sv th tn tr tw ua uk us uy ve vn za`)
	// localeSuffixes follow a language in place of a country.
	localeSuffixes = setOf(`hans hant latn cyrl 419 int row ww`)
	languageKeys   = setOf(`lang language locale hl lng`)
)

// isLocale reports whether a segment names a language, a country or both, as "de", "en-gb", "us-en" and "zh_hant_tw" do.
func isLocale(segment string) bool {
	first, second, isPair := strings.Cut(strings.ReplaceAll(segment, "_", "-"), "-")
	if !isPair {
		return languageCodes[first] || regionCodes[first]
	}
	if script, region, _ := strings.Cut(second, "-"); localeSuffixes[script] && regionCodes[region] {
		second = region
	}
	if languageCodes[first] && (regionCodes[second] || localeSuffixes[second]) {
		return true
	}
	return regionCodes[first] && languageCodes[second]
}

// IdentityInAnyLanguage is an [Identity] that leaves out the language and country, wherever the address names them:
// in the host's first label, in a folder, before a page's extension, or in a parameter.
func IdentityInAnyLanguage(u *url.URL) string {
	neutral := *u

	label, domain, _ := strings.Cut(strings.ToLower(u.Host), ".")
	if isLocale(label) && host.SameSite(domain, u.Host) {
		neutral.Host = domain
	}

	neutral.Path = withoutLocale(u.Path)

	pairs := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		key, _, _ := strings.Cut(strings.ToLower(pair), "=")
		return languageKeys[key]
	})
	neutral.RawQuery = strings.Join(pairs, "&")
	return Identity(&neutral)
}

// withoutLocale drops the parts of a path that name a language or country. A last segment stays
// unless it follows a page's name, since it may be a name itself, as in /offices/de and /sizes/ml.
func withoutLocale(text string) string {
	const nameWords = 2
	segments := splitPath(text)

	var kept []string
	for i, segment := range segments {
		mayBeName := i == len(segments)-1 && len(kept) > 0 && countWords(kept[len(kept)-1]) < nameWords
		if mayBeName || !isLocale(strings.ToLower(segment)) {
			kept = append(kept, withoutLanguageExtension(segment))
		}
	}
	return "/" + strings.Join(kept, "/")
}

// withoutLanguageExtension turns "flood.de.html" into "flood.html".
func withoutLanguageExtension(segment string) string {
	extension := path.Ext(segment)
	name := strings.TrimSuffix(segment, extension)
	language := path.Ext(name)
	if !isLocale(strings.TrimPrefix(language, ".")) {
		return segment
	}
	return strings.TrimSuffix(name, language) + extension
}
