package genre

// The phrases that signs look for, in lower case.
var (
	// bylineOpeners start a line that names an author.
	bylineOpeners = words(`by, von, par, por, door, av, af, di, autor, autorin, auteur, autore, szerző, avtor, kirjoittaja, autors,
		autorius, yazar, γράφει, автор, بقلم, نویسنده, מאת, लेखक, tác giả, oleh, โดย, 著者, 執筆, 作者`)

	// bylinePhrases say who wrote a text, when it was published, or how long it takes to read.
	bylinePhrases = words(`written by, reviewed by, author, posted, published, updated, min read, mins read, minute read,
		minutes read, reading time, lesezeit, veröffentlicht, aktualisiert, pressemitteilung, uhr, publié, mis à jour, de lecture,
		publicado, actualizado, de lectura, atualizado, de leitura, pubblicato, aggiornato, di lettura, gepubliceerd, leestijd,
		opublikowano, aktualizacja, publikováno, aktualizováno, publikované, közzétéve, frissítve, publicat, objavljeno, publicerad,
		uppdaterad, udgivet, opdateret, publisert, oppdatert, julkaistu, päivitetty, avaldatud, publicēts, paskelbta, yayınlanma,
		güncelleme, δημοσιεύθηκε, опубликовано, обновлено, опубліковано, публикувано, تاريخ النشر, آخر تحديث, تاریخ انتشار, פורסם,
		प्रकाशित, đăng ngày, cập nhật, diterbitkan, เผยแพร่, 公開日, 更新日, 配信, 发布时间, 發布時間, 来源, 기자, 입력`)

	// localYears open a year in the calendars of localDate.
	localYears = stems(`令和, 25, 14`)

	// headlineWords mark a name as that of an explanation, a guide or a ranking.
	headlineWords = words(`how, what, why, best, top, guide, tips, ways, review, vs, types, steps, trends, checklist, ideas,
		beginner, beginners, wie, warum, tipps, besten, ratgeber, comment, pourquoi, conseils, meilleurs, cómo, qué, consejos,
		mejores, guía, como, dicas, melhores, guia, perché, consigli, migliori, guida, hoe, waarom, beste, jak, dlaczego, poradnik,
		proč, ako, prečo, hogyan, miért, cum, de ce, kako, zakaj, zašto, hur, varför, hvordan, hvorfor, miten, miksi, kuidas, miks,
		kā, kāpēc, kaip, kodėl, nasıl, neden, πώς, γιατί, как, почему, як, чому, защо, كيف, لماذا, چگونه, چرا, איך, למה, कैसे,
		क्यों, tại sao, hướng dẫn, cara, mengapa, วิธี, ทำไม, とは, なぜ, 方法, 如何, 为什么, 為什麼, 방법, 이유`)

	// articleLabels stand around an article: its comments, its contents and what to read next.
	articleLabels = words(`leave a comment, leave a reply, related posts, related articles, recent posts, table of contents,
		share this, about the author, previous post, next post, in this article, read next, posted in, tags, conclusion,
		final thoughts, references, sources, kommentar, kommentare, schlagwörter, mehr zum thema, fazit, inhaltsverzeichnis,
		laisser un commentaire, lire aussi, sommaire, deja un comentario, artículos relacionados, te puede interesar,
		deixe um comentário, leia também, lascia un commento, leggi anche, geef een reactie, lees ook, dodaj komentarz,
		czytaj także, spis treści, související články, súvisiace články, kapcsolódó cikkek, citește și, preberite tudi,
		povezani članci, pročitajte još, läs också, læs også, les også, lue myös, loe ka, lasi arī, taip pat skaitykite,
		ilgili haberler, διαβάστε επίσης, читайте также, читайте також, прочетете още, اقرأ أيضا, مطالب مرتبط, כתבות נוספות,
		ये भी पढ़ें, bài viết liên quan, baca juga, บทความที่เกี่ยวข้อง, 関連記事, 目次, 相关文章, 相关阅读, 相關文章, 관련 기사, 관련기사`)

	// ourWords are those in which a firm speaks of itself.
	ourWords = words(`we, our, wir, unser, unsere, unseren, unserem, unserer, nous, notre, nuestro, nuestra, nuestros, nuestras,
		nosso, nossa, nossos, nossas, nostro, nostra, nostri, nostre, wij, onze, nasz, nasza, nasze, naszych, náš, naše, našich,
		cégünk, nostru, noastră, noastre, naš, naša, naši, vår, våra, våre, vores, meidän, meie, mūsu, mūsų, bizim, firmamız, μας,
		мы, наш, наша, наши, наші, нашите, نحن, شركتنا, شرکت ما, שלנו, हमारे, हमारी, chúng tôi, kami, ของเรา, 私たち, 弊社, 当社, 我们, 我們,
		저희`)

	// salesPhrases ask the reader to become a client.
	salesPhrases = words(`get a quote, request a quote, free quote, get quote, get a free, free estimate, book a demo,
		request a demo, get a demo, request demo, free trial, contact sales, talk to sales, get started, book now, call now,
		call us, schedule a, book a, start free, try for free, try it free, get in touch, contact us, apply now, enroll,
		sign up free, free consultation, angebot anfordern, jetzt anfragen, termin vereinbaren, kostenlos testen, devis,
		prendre rendez-vous, essai gratuit, presupuesto gratis, pide presupuesto, solicitar presupuesto, prueba gratis,
		orçamento grátis, solicite um orçamento, pedir orçamento, richiedi un preventivo, preventivo gratuito, offerte aanvragen,
		bezpłatna wycena, zapytaj o ofertę, nezávazná poptávka, cenová ponuka, ajánlatkérés, cere ofertă, pošlji povpraševanje,
		zatraži ponudu, begär offert, få et tilbud, be om tilbud, pyydä tarjous, küsi pakkumist, saņemt piedāvājumu,
		gauti pasiūlymą, teklif al, ζητήστε προσφορά, оставить заявку, заказать звонок, залишити заявку, поискай оферта,
		اطلب عرض سعر, درخواست مشاوره, הצעת מחיר, कोटेशन, nhận báo giá, minta penawaran, ขอใบเสนอราคา, 見積, 資料請求, 免费试用, 获取报价, 免費試用,
		견적`)

	// serviceWords name what a firm or an office provides.
	serviceWords = words(`service, services, company, consulting, solutions, software, platform, near me, pricing, department,
		program, programs, course, training, llc, inc, leistungen, dienstleistungen, beratung, lösungen, agentur, prestations,
		agence, servicios, soluciones, consultoría, serviços, soluções, servizi, soluzioni, consulenza, diensten, oplossingen,
		usługi, služby, szolgáltatások, servicii, storitve, usluge, tjänster, ydelser, tjenester, palvelut, teenused, pakalpojumi,
		paslaugos, hizmetleri, υπηρεσίες, услуги, послуги, خدمات, שירותי, सेवाएं, dịch vụ, layanan, บริการ, サービス, 解决方案, 解決方案, 솔루션`)

	// pitchLabels head the parts of a page that sells a firm.
	pitchLabels = words(`testimonials, why choose, trusted by, what our, how it works, our services, our process, our clients,
		unsere leistungen, kundenstimmen, nos services, pourquoi nous choisir, nuestros servicios, por qué elegirnos,
		nossos serviços, i nostri servizi, onze diensten, nasze usługi, naše služby, szolgáltatásaink, serviciile noastre,
		naše storitve, naše usluge, våra tjänster, vores ydelser, våre tjenester, palvelumme, meie teenused, mūsu pakalpojumi,
		mūsų paslaugos, hizmetlerimiz, οι υπηρεσίες μας, наши услуги, наші послуги, нашите услуги, خدماتنا, خدمات ما, השירותים שלנו,
		हमारी सेवाएं, dịch vụ của chúng tôi, layanan kami, บริการของเรา, お客様の声, 選ばれる理由, 我们的服务, 我們的服務, 고객 사례`)

	// forumNames name a forum in a title.
	forumNames = words(`forum, forums, community, discussion, discussions, board, boards, foren, foro, foros, fórum, forumu,
		forumas, foorum, foorumi, φόρουμ, форум, منتدى, منتديات, انجمن, פורום, फोरम, diễn đàn, เว็บบอร์ด, 掲示板, フォーラム, 论坛, 論壇, 게시판,
		포럼`)

	// forumLabels stand beside each post of a thread.
	forumLabels = words(`joined, posts, messages, reaction score, new topic, new thread, post reply, log in to reply, member,
		replies, reply with quote, thread starter, registered, upvote, beiträge, registriert, mitglied, inscrit, membre, mensajes,
		registrado, mensagens, messaggi, iscritto, berichten, lid geworden, posty, dołączył, příspěvky, príspevky, hozzászólások,
		mesaje, prispevkov, postovi, poruke, inlägg, indlæg, innlegg, viestit, postitusi, ziņojumi, pranešimai, mesajlar,
		δημοσιεύσεις, сообщений, сообщения, повідомлень, мнения, المشاركات, ارسال ها, הודעות, सदस्य, thành viên, bergabung, กระทู้,
		投稿数, 帖子, 注册时间, 가입일`)

	// joinedLabels open the line that says since when a post's writer has been a member of a forum.
	joinedLabels = words(`joined, join date, member since, registered:, registriert, dabei seit, mitglied seit, inscrit, inscription,
		membre depuis, registrado, fecha de ingreso, iscritto, lid geworden, lid sinds, dołączył, rejestracja, registrován,
		blev medlem, liittynyt, katılım, регистрация, зарегистрирован, تاريخ التسجيل, tham gia, bergabung, 登録日, 注册时间, 註冊時間, 가입일`)

	// cartWords name a cart, in a link's text or address.
	cartWords = words(`cart, bag, basket, checkout, warenkorb, panier, carrito, cesta, carrinho, carrello, winkelwagen, winkelmand,
		koszyk, košík, kosik, kosár, coșul, košarica, korpa, varukorg, kurv, handlekurv, ostoskori, ostukorv, grozs, krepšelis,
		sepet, sepetim, καλάθι, корзина, кошик, количка, السلة, سبد خرید, סל קניות, कार्ट, giỏ hàng, keranjang, ตะกร้า, カート, 购物车,
		購物車, 장바구니`)

	// buyWords count only as the whole of a line or a link, since they are common words.
	buyWords = words(`buy, buy now, order now, pre-order, purchase, kaufen, jetzt kaufen, acheter, comprar, comprar ahora,
		comprar agora, acquista, acquista ora, kopen, koop nu, kup teraz, koupit, kúpiť, megveszem, cumpără, kupi, köp, køb, kjøp,
		osta, pirkt, pirkti, satın al, αγορά, купить, купити, купи, اشتر الآن, خرید, קנה עכשיו, अभी खरीदें, mua ngay, beli sekarang,
		ซื้อเลย, 購入する, 今すぐ購入, 立即购买, 立即購買, 구매하기`)

	// stockPhrases give a product's stock, quantity, size or number.
	stockPhrases = words(`in stock, out of stock, sold out, quantity, qty, sku, availability, item number, select size, size guide,
		size chart, auf lager, menge, lieferzeit, artikelnummer, ausverkauft, en stock, quantité, référence, cantidad, agotado,
		em estoque, quantidade, disponibile, quantità, op voorraad, aantal, ilość, dostępność, skladem, množství, skladom, raktáron,
		mennyiség, în stoc, cantitate, na zalogi, količina, na stanju, i lager, antal, på lager, antall, varastossa, määrä, laos,
		kogus, noliktavā, daudzums, kiekis, stokta, adet, διαθεσιμότητα, ποσότητα, в наличии, количество, артикул, в наявності,
		в наличност, الكمية, ناموجود, במלאי, כמות, स्टॉक में, còn hàng, số lượng, stok, มีสินค้า, 在庫, 数量, 库存, 庫存, 數量, 수량, 품절`)

	// detailLabels head the parts of a product page.
	detailLabels = words(`description, specifications, specs, product details, product description, product information,
		write a review, customer reviews, dimensions, what's included, in the box, add to wishlist, you may also like,
		related products, beschreibung, produktbeschreibung, technische daten, bewertungen, caractéristiques, fiche technique,
		avis clients, descripción, especificaciones, descrição, especificações, descrizione, specifiche, beschrijving,
		specificaties, opis, specyfikacja, popis, parametry, parametre, leírás, specifikáció, descriere, specificații,
		specifikacije, beskrivning, specifikationer, beskrivelse, spesifikasjoner, tuotekuvaus, tekniset tiedot, kirjeldus,
		tehnilised andmed, apraksts, specifikācija, aprašymas, specifikacija, ürün açıklaması, özellikler, περιγραφή,
		χαρακτηριστικά, описание, опис, характеристики, الوصف, المواصفات, توضیحات, مشخصات, תיאור, מפרט, विवरण, विशेषताएं, mô tả,
		thông số, deskripsi, spesifikasi, รายละเอียดสินค้า, คุณสมบัติ, 商品説明, 仕様, 商品详情, 规格, 商品介紹, 規格, 상세정보, 상품평`)

	// tagFolders are parts of the addresses of tags and topics. Most software names them in English, whatever the site's language.
	tagFolders = stems(`/tag/, /tags/, /category/, /topic/, /topics/, /thema/, /themen/, /schlagwort/, /tema/, /temas/, /etiqueta/,
		/sujet/, /argomenti/, /onderwerp/, /temat/, /tagi/, /emne/, /etiket/`)

	// shareTargets are parts of the addresses of links that share a page.
	shareTargets = stems(`twitter.com/intent, twitter.com/share, x.com/intent, facebook.com/share, linkedin.com/share,
		linkedin.com/sharing, t.me/share, vk.com/share, line.me/lineit, service.weibo.com/share, whatsapp://send, mailto:?, share=`)
)
