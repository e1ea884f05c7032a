package sitemap

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
)

// Subject is what a sitemap's name says that it lists.
type Subject string

// The subjects.
const (
	Unnamed  Subject = ""
	Articles Subject = "articles"
	Products Subject = "products"
	Pages    Subject = "pages"    // standing pages, such as About
	Sections Subject = "sections" // categories, tags and authors
	Media    Subject = "media"    // images, videos and other files
)

// subjectWords are the words that announce a subject in a sitemap's name.
type subjectWords struct {
	subject Subject
	words   []string
}

// subjects is in order of precedence: "product_cat-sitemap.xml" lists sections, and "blog-pages.xml" articles.
var subjects = []subjectWords{
	{subject: Sections, words: strings.Fields(`category categories cat cats tag tags taxonomy taxonomies author authors user users
		topic topics section sections
		collection collections brand brands manufacturer manufacturers keyword keywords attribute attributes pa format
		kategorie kategorien categoria categorias categorie autor autoren themen stores locations`)},
	{subject: Media, words: strings.Fields(`image images img video videos attachment attachments gallery galleries`)},
	{subject: Products, words: strings.Fields(`product products pdp pdps goods sku skus produkt produkte produkty produkter
		produit produits producto productos produto produtos prodotto prodotti producten urun urunler tovary`)},
	{subject: Articles, words: strings.Fields(`post posts article articles news googlenews gnews blog blogs story stories
		nachrichten noticias notizie actualites nieuws articulos articoli`)},
	{subject: Pages, words: strings.Fields(`page pages static cms faq faqs help`)},
}

// SubjectOf judges a sitemap by the words of its file's name and query, or else by those of its folders.
func SubjectOf(u *url.URL) Subject {
	folders, name := path.Split(strings.ToLower(u.Path))

	// WordPress calls every type of content a post: wp-sitemap-posts-page-1.xml.
	name = strings.Replace(name, "wp-sitemap-posts-", "", 1)
	for _, values := range u.Query() {
		name += " " + strings.ToLower(values[0]) // not the keys: ?page=2 is no sitemap of pages
	}
	if subject := subjectIn(name); subject != Unnamed {
		return subject
	}

	// A whole site may live in /store/ or /blog/, so only the folders after the word "sitemap" count.
	_, folders, _ = strings.Cut(folders, "sitemap")
	return subjectIn(folders)
}

// subjectIn returns the first subject of which a name has a word.
func subjectIn(name string) Subject {
	name = strings.ReplaceAll(name, "sitemap", " ") // it may touch another word, as in "productsitemap"
	words := strings.FieldsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) })
	for _, known := range subjects {
		for _, word := range known.words {
			if slices.Contains(words, word) {
				return known.subject
			}
		}
	}
	return Unnamed
}
