package address

import "strings"

type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (s wordSet) has(word string) bool { return s[word] }

const serviceWords = `cart basket checkout checkouts account accounts my-account myaccount customer login log-in logout signin
	sign-in signup sign-up register password wishlist wish-list compare product_compare cart-show login-show
	admin not-found page-not-found wp-admin wp-login wp-json wp-content wp-includes xmlrpc cdn-cgi feed feeds rss atom embed trackback 404
	warenkorb kasse konto mein-konto anmelden merkzettel panier commande connexion mon-compte carrito cesta mi-cuenta
	carrello carrinho winkelwagen winkelmand afrekenen koszyk kosik varukorg kassa handlekurv ostoskori sepet korzina корзина`

var serviceSegments = setOf(serviceWords)

// keywordKinds maps each keyword to its kind. A keyword is a whole segment, such as "products", that announces a kind of page.
var keywordKinds = func() map[string]Kind {
	kinds := map[string]Kind{}
	for kind, segments := range map[Kind]string{
		Product: `product products product-page product-detail product-details productdetail productdetails product_info
			product-show pdp pd dp prd itm ip sku goods sarticle produkt produkte produkty produkter produktas produit produits
			fiche-produit producto productos produto produtos prodotto prodotti producten produs produse proizvod izdelek termek
			termék tuote tuotteet toode vare urun ürün urunler tovar tovary zbozi san-pham produk товар товары продукт προϊόν
			منتج محصول מוצר 商品 产品 產品 製品 상품 สินค้า`,
		Item:  `p item items`,
		Piece: `article artikel artikkel artikkeli articulo artículo articolo artigo articol artykul artikl detail details`,
		Article: `articles articleshow story stories post posts blog blogs weblog entry beitrag articulos articoli artigos artykuly
			clanek clanok cikk makale statya statia stati статья статьи مقال مقالات 記事 文章 기사 บทความ`,
		Listing: `collections collection product-category product-categories product_cat product-tag product_tag productlist
			product-list brand brands manufacturer marken marques marcas c cpath navigation plp departments shop-all all-products
			produkt-kategorie produktkategorie categorie-produit categoria-producto categoria-produto categoria-prodotto
			product-categorie kategoria-produktu kollektion coleccion colecciones collezioni`,
		Section: `tag tags tagged topic topics category categories section sections author authors byline contributor contributors
			writer writers taxonomy profile profiles person people staff user users label labels keyword keywords
			subject kategorie kategorien kategori
			kategoria kategorija rubrik rubrika rubrique ressort sezioni thema themen schlagwort autor autoren autores
			autore autori auteur
			auteurs categorie catégorie categoria categoría categorias etiqueta etiquetas etiquette tema temas temat temata emne
			tagi etiket yazar yazarlar seccion teg тег теги метка рубрика категория автор وسم تصنيف タグ カテゴリ カテゴリー 标签 標籤 分类 分類 태그`,
		Search: `search catalogsearch search-results searchresults search-show suche recherche buscar busqueda busca pesquisa cerca
			ricerca zoeken szukaj hledat hledani sok sog haku arama poisk поиск بحث 検索 搜索 검색`,
		Policy:  `policies`,
		About:   `pages about about-us aboutus help support faq faqs customer-service information store-locator stores page-show`,
		Service: serviceWords,
		// These are seldom articles or products, whatever follows, so only the page's content can show that they are.
		Plain: `video videos gallery galleries podcast podcasts forum forums jobs events attachment`,
	} {
		for segment := range strings.FieldsSeq(segments) {
			kinds[segment] = kind
		}
	}
	return kinds
}()

var (
	// newsFolders hold both articles and sections, so they say less than a keyword does.
	newsFolders = setOf(`news newsroom opinion press press-releases magazine magazin journal insights guides advice ratgeber
		nachrichten aktuelles actualites actualités actualite noticias notícias noticia notizie nieuws nyheter nyheder uutiset
		wiadomosci aktualnosci zpravy spravy hirek stiri vijesti haber haberler berita tin-tuc novosti новости новини ειδήσεις
		أخبار اخبار חדשות समाचार ニュース 新闻 新聞 뉴스 ข่าว`)
	// sectionWords make the names of a paper's usual sections.
	sectionWords = setOf(`world national international local regional uk us europe politics business economy markets money sport
		sports football culture arts entertainment lifestyle science technology tech health education environment weather travel
		letters obituaries latest all archive archives politik wirtschaft kultur panorama ausland inland lokales wissen archiv
		monde politique economie societe politica economia deportes cultura mundo internacional nacional sociedad cronaca esteri
		binnenland buitenland`)
	// nonProductFolders are the parts of a store whose records are seldom products.
	nonProductFolders = setOf(`cat b l browse content cms landingpage custom lookbook lookbooks recipe recipes rezepte recettes ideas
		inspiration careers`)
	// shopIndexes name a store's main listing when they are the last segment.
	shopIndexes = setOf(`shop store catalog catalogue katalog catalogo boutique tienda loja negozio sklep winkel butik каталог`)
	// auxiliaryHosts are the first labels of hosts that serve neither articles nor products.
	auxiliaryHosts = setOf(`help helpcenter support hilfe aide ayuda status careers jobs account accounts login auth id subscribe
		abo advertise about corporate investors ir legal privacy consent forum forums community`)
	// productIndexes are the words in the name of a list of products, when it follows /products/.
	productIndexes = setOf(`category categories list search compare new sale special specials offers deals bestsellers
		all our on best top sellers bestseller arrivals latest featured popular clearance outlet catalog catalogue overview comparison
		manufacturers makers vendors suppliers angebote sonderangebote neuheiten hersteller vergleich promotions nouveautes soldes
		fabricants ofertas novedades rebajas fabricantes offerte novita marchi aanbiedingen merken promocje nowosci producenci акции`)
	// topicSections are the sections under which some publishers also file their articles, unlike tags and authors.
	topicSections = setOf(`topic topics section sections subject thema themen ressort rubrik rubrika rubrique tema temas temat temata
		seccion sezioni emne рубрика`)
	// possessives may open the name of a folder, as in /our-services/.
	possessives = setOf(`our unsere nos nuestros nossos nostri onze nasze nase vara vores`)
	// threadScripts are the programs by which forum software shows a thread.
	threadScripts = setOf(`viewtopic showthread showtopic viewthread`)
	// topicFolders hold threads when they stand under one of forumFolders.
	topicFolders = setOf(`topic sujet discussion`)
	forumFolders = setOf(`forum forums foren foro foros fórum forumas foorum foorumi board boards bbs community discussion discussions
		discuss questions comments diskuse diskusia форум φόρουμ منتدى انجمن פורום dien-dan 掲示板 论坛 論壇 게시판`)
	// readingFolders are words in the names of folders where a firm or a school keeps its articles.
	readingFolders = setOf(`blog blogs news resources learn learning academy knowledge advice tips guides insight insights reviews hub
		library wissen lexikon tipps presse conseils ressources recursos consejos dicas risorse consigli kennisbank poradnik porady`)
	// serviceFolders are where a firm describes what it does, and where.
	serviceFolders = setOf(`services service solutions what-we-do capabilities expertise industries locations service-area
		service-areas practice-areas use-cases platform features departments leistungen dienstleistungen loesungen lösungen
		standorte prestations servicios soluciones servicos serviços solucoes servizi soluzioni diensten oplossingen uslugi usługi
		oferta sluzby szolgaltatasok servicii storitve usluge tjanster tjenester ydelser palvelut teenused pakalpojumi paslaugos
		hizmetler hizmetlerimiz υπηρεσίες услуги послуги خدمات שירותים layanan dich-vu บริการ サービス 服务 服務 서비스`)
	pagingWords = setOf(`page seite pagina página strona strana sida side sayfa`)
	months      = setOf(`jan feb mar apr may jun jul aug sep oct nov dec january february march april june july august
		september october november december`)
	conjunctions = setOf(`and amp und et y e en og och i ve и`)

	// policyWords and aboutWords make the names of policies and of pages about the site.
	policyWords = setOf(`privacy terms tos conditions cookie cookies legal disclaimer disclosure copyright dmca gdpr ccpa imprint
		accessibility shipping delivery returns return refund refunds exchanges warranty guarantee policy policies
		impressum datenschutz datenschutzerklaerung datenschutzerklarung datenschutzerklärung agb widerruf widerrufsrecht
		widerrufsbelehrung versand versandkosten lieferung retoure retouren nutzungsbedingungen geschaeftsbedingungen
		barrierefreiheit zahlungsarten confidentialite confidentialité legales légales cgv cgu livraison retours remboursement
		privacidad privacidade terminos términos termos condiciones condicoes envio envios envíos devoluciones devolucoes
		termini condizioni spedizioni spedizione resi legali privacybeleid privacyverklaring voorwaarden retourneren verzending
		regulamin prywatnosci dostawa zwroty podminky integritetspolicy villkor kopvillkor personvern handelsbetingelser
		tietosuoja gizlilik конфиденциальности доставка tokushoho プライバシーポリシー 利用規約 個人情報保護方針 特定商取引法に基づく表記
		соглашение 隐私政策 隱私政策`)
	aboutWords = setOf(`about contact contacts contactus faq faqs help careers advertise advertising subscribe subscription
		subscriptions newsletter newsletters donate membership masthead team sitemap corrections editorial pricing welcome
		who write work size sizing track tracking payment payments affiliate affiliates wholesale testimonials thank
		ethics frequently mission conduct verhaltenskodex conduite conducta conduta condotta gedragscode
		ordering bestellvorgang bestellablauf
		kontakt uber über ueber karriere mediadaten hilfe abo propos contacter contactez sommes abonnement aide contacto
		contactanos contato nosotros somos sobre ayuda contatti siamo ons klantenservice kontakty nas oss hakkimizda iletisim
		контакты нас お問い合わせ 会社概要 关于我们 關於我們 联系我们`)
	// fillerWords may stand in such a name but do not make one.
	fillerWords = setOf(`us our the of for with we are me my you your use service services sale notice statement info information
		settings preferences form guide guidelines standards chart order orders methods options page site website general meet
		how to sign up code asked questions пользовательское mode restriction secure do not sell uns allgemeine
		zahlung a de des du la nous qui politique mentions generales générales
		vente utilisation d politica política politicas aviso quienes quem acerca uso chi di note informativa over algemene
		polityka o om obchodni politikasi politika политика о оплата`)

	fileExtensions = setOf(`pdf doc docx xls xlsx ppt pptx csv txt md rtf epub json xml rss atom rdf xsl kml ics js css map
		jpg jpeg png gif webp avif svg ico bmp tif tiff mp3 m4a ogg wav mp4 m4v mov webm avi m3u8 zip gz tgz bz2 xz rar 7z tar
		exe dmg apk iso woff woff2 ttf`)
	pageExtensions = setOf(`html htm shtml xhtml phtml php asp aspx jsp cfm cgi do cms ece ghtml`)
	defaultPages   = setOf(`index default home amp`)
)

// Keys of query strings, by what they say of the page. A routing key's value stands for a path, and a record key's is an id.
var (
	routingKeys = strings.Fields(`route controller main_page page view module post_type`)
	recordKeys  = strings.Fields(`id item itemid item_id no idxno px`)
	productKeys = strings.Fields(`product product_id products_id productid id_product prodid pid goods_no goodsno`)
	articleKeys = strings.Fields(`article article_id articleid story story_id storyid news_id newsid post_id`)
	actionKeys  = strings.Fields(`add-to-cart add_to_wishlist replytocom attachment_id feed`)
	verbKeys    = strings.Fields(`do action act task`)
	listingKeys = strings.Fields(`category_id id_category cgid cpath product_cat product_tag`)
	sectionKeys = strings.Fields(`cat category tag author paged`)
	searchKeys  = strings.Fields(`s q query search keyword keywords search_query`)

	trackingKeys = setOf(`fbclid gclid msclkid srsltid mc_cid mc_eid ref_src referrer cmpid ocid icid ito xtor wt_mc wt.mc_id
		at_medium at_campaign spm variant _pos _sid _ss _fid pr_prod_strat pr_rec_id pr_rec_pid pr_ref_pid pr_seq`)
)
