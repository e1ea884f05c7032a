package checks

// pricingPhrases lead to a page of prices.
var pricingPhrases = phrasesOf(`
	pricing, =prices, our prices, see prices, price list, =plans, see plans, view plans, compare plans,
	our plans, ^preise, preisliste, tarife, tarifs, nos prix,
	^precios, tarifas, ^prezzi, tariffe, ^preços, ^precos, ^prijzen, tarieven, ^priser, hinnasto,
	cennik, ceník, ^цены, тарифы, fiyatlandırma, 料金, 価格表, 定价, 定價, 价格方案`)

// subscriptionPhrases lead to a page of prices, unless what is subscribed to is free.
var subscriptionPhrases = phrasesOf(`
	^subscribe, subscriptions, abonnement, abonnements, ^abo, ^abonnieren, abonner, abonnez, ^abonneer, abonneren,
	^suscríbete, suscripciones, abbonamenti, ^abbonati, ^assine, assinaturas, ^prenumerera, prenumerata, ^подписка, 購読`)

// freeSubscriptionPhrases stand in the text or the address of a link to something that costs nothing to follow.
var freeSubscriptionPhrases = phrasesOf(`
	newsletter, newsletters, mailing, email, emails, mail, updates, alerts, notifications, rss, atom, feed, feeds, feedburner,
	podcast, podcasts, channel, calendar, forum, forums, thread, threads, topic, comments, youtube, spotify, mailchi, eepurl,
	list manage, rundbrief, infolettre, boletín, boletin, boletim, nieuwsbrief, nyhetsbrev, nyhedsbrev, uutiskirje, biuletyn,
	рассылку, рассылка, bülten, メルマガ, メールマガジン, ニュースレター, 电子报, 電子報`)

// startPhrases on the button of a form that asks for an email address show that it opens an account, and is no newsletter's.
var startPhrases = phrasesOf(`
	get started, ^start, ^try, trial, demo, account, quote, loslegen, testen, commencer, essayer, essai, empezar, prueba,
	^inizia, começar, 始める, 试用`)

// contactPhrases lead to a contact page.
var contactPhrases = phrasesOf(`
	=contact, =contacts, contact us, contact information, contact form, contact details, contact sales,
	contactus, in touch, customer service, customer care, customer support, kontakt, kundenservice, impressum,
	nous contacter, contactez, service client, contacto, contáctanos, contactanos, contatti, contattaci,
	contato, contactos, fale conosco, klantenservice, kundservice, kundeservice, yhteystiedot, kontakty,
	kapcsolat, контакты, контакти, iletişim, iletisim, επικοινωνία, 問い合わせ, 問合せ, 联系我们, 聯絡我們`)

// actionPhrases ask the visitor to buy, join or book.
var actionPhrases = phrasesOf(`
	^buy, buy now, ^shop, shop now, order now, order online, to cart, to bag, to basket, get started,
	start now, start free, start your, start a, start for, start building, ^try, free trial, sign up, signup,
	^subscribe, ^join, ^register, create account, an account, book now, book a, book an, book your,
	book online, a demo, a quote, contact sales, ^download, ^install, ^donate, ^apply, ^reserve, ^enroll,
	kaufen, bestellen, shoppen, abonnieren, registrieren, testen, loslegen, buchen, spenden, den warenkorb,
	acheter, achetez, commander, abonner, abonnez, inscrire, inscrivez, essayer, essayez, commencer, réserver,
	au panier, comprar, ^compra, suscríbete, suscribirse, regístrate, empezar, empieza, reservar, acquista,
	abbonati, iscriviti, registrati, ^inizia, ^assine, cadastre, ^compre, ^koop, kopen, ^bestel, abonneer,
	^köp, ^kjøp, ^køb, prenumerera, ^kup, zamów, koupit, купить, заказать, подписаться, satın al, abone ol,
	購入, 申し込, 申込, 登録, 始める, 购买, 購買, 注册, 註冊, 订阅, 訂閱, 试用, 시작하기, 구매하기, 가입하기, 신청하기, 구독하기`)

// invitingPhrases only invite the visitor to read on.
var invitingPhrases = phrasesOf(`
	learn more, read more, out more, see all, view all, ^discover, ^explore, ^browse, contact us, in touch,
	mehr erfahren, weiterlesen, entdecken, savoir plus, découvrir, découvrez, ver más, leer más, ^descubre,
	^scopri, saiba mais, lees meer, ^ontdek, läs mer, подробнее, 詳しく, もっと見る, 了解更多`)

// utilityPhrases mark the controls of consent banners, menus and searches, however they are styled.
var utilityPhrases = phrasesOf(`
	cookie, cookies, accept, agree, allow, reject, decline, consent, close, menu, search, skip, filter,
	filters, next, previous, ok, submit, back, share, login, log in, sign in, menü, akzeptieren, zustimmen,
	ablehnen, schließen, suchen, suche, accepter, refuser, fermer, rechercher, aceptar, rechazar, buscar,
	accetta, aceitar, 同意, navigation, toggle, show more, load more,
	got it, understood, dismiss, verstanden, compris, entendido, capito, menú, меню, メニュー, 菜单, 메뉴,
	facebook, twitter, pinterest, instagram, linkedin, whatsapp`)
