package challenge

// unbuiltHeadlines are the titles and headings of a site that is not there yet.
var unbuiltHeadlines = phrasesOf(`
	coming soon, opening soon, launching soon, launching shortly, open soon, launch soon, under construction, under development,
	future home of, im aufbau, in kürze, demnächst, bald verfügbar, bald online, hier entsteht, baustelle, en construction,
	bientôt disponible, bientôt en ligne, ouverture prochaine, prochainement, arrive bientôt, próximamente, muy pronto,
	en construcción, em breve, em construção, in costruzione, in allestimento, prossimamente, presto online, binnenkort, in aanbouw,
	onder constructie, kommer snart, öppnar snart, under uppbyggnad, under opbygning, tulossa pian, w budowie, już wkrótce,
	ve výstavbě, připravujeme, hamarosan, în construcție, în curând, yapım aşamasında, çok yakında, segera hadir, sắp ra mắt,
	в разработке, скоро открытие, на реконструкции, в розробці, υπό κατασκευή, قيد الإنشاء, 建设中, 即将上线, 敬请期待, 建置中,
	準備中, 工事中, 近日公開, 준비중, 준비 중`)

// maintenanceHeadlines are those of a site that has been taken down for a while.
var maintenanceHeadlines = phrasesOf(`
	under maintenance, down for maintenance, maintenance mode, undergoing maintenance, be back soon, wartungsmodus, wartungsarbeiten,
	en maintenance, en mantenimiento, em manutenção, in manutenzione, in onderhoud, przerwa techniczna, технические работы,
	store is currently unavailable, site is currently unavailable, site is temporarily unavailable,
	メンテナンス中, 维护中`)

// siteNouns are what a placeholder says is not there yet.
var siteNouns = phrasesOf(`
	we will, we ll, we are, we re, site, website, web site, homepage, our store, our shop, this store, this shop, webseite,
	internetpräsenz, internetseite, webpräsenz, sitio, página web, sito, webshop, webbplats*, hemsida*, hjemmeside*, strona, sitemiz,
	situs, сайт, الموقع, 网站, 網站, サイト, ホームページ, 사이트, 홈페이지`)

// arrivals mark a sentence in which something else is coming to the site.
var arrivals = phrasesOf(`soon to, soon in, soon on`)

// hostingHeadlines are the titles and headings that a registrar, a host or a new server puts up.
var hostingHeadlines = phrasesOf(`
	domain for sale, domain is for sale, domain name for sale, buy this domain, parked domain, domain parked, domain parking,
	parking page, domain expired, domain reserved, domain registered, account suspended, website suspended, website expired,
	site not configured, default page, default web page, default website, default web site, placeholder page, is parked,
	domain zu verkaufen, domain kaufen, domain reserviert, domain geparkt, domaine à vendre, dominio en venta, domínio à venda,
	dominio in vendita, domein te koop, domeinnaam te koop, domein gereserveerd, domena na sprzedaż, satılık domain, домен продается,
	домен продаётся, 域名出售, 站点创建成功, 没有找到站点`)

// serverTitles are a new server's only when they are its whole title or heading.
var serverTitles = phrasesOf(`it works, index of, parked`)

// hostingStatements are what such a page says.
var hostingStatements = phrasesOf(`
	buy this domain, is parked free, web server is successfully installed, default welcome page, default web page for this server,
	this is the default index, this is the default page, this is a placeholder, no website at this address, no website here yet,
	no content has been added yet, upload your website, test the proper operation of, account has been suspended,
	noch keine inhalte hinterlegt, diese domain kaufen, acheter ce domaine, comprar este dominio, купить этот домен,
	domain parking, interested in this domain`)

// thisDomain are the ways in which a page speaks of its own name.
var thisDomain = phrasesOf(`
	this domain, the domain, diese domain, die domain, ce domaine, ce nom de domaine, le domaine, este dominio, el dominio,
	este domínio, o domínio, questo dominio, il dominio, dit domein, deze domeinnaam, denna domän, domänen, dette domæne,
	dette domenet, ta domena, domena, tato doména, doména, bu alan adı, bu domain, domain ini, домен, домена, доменное имя, 域名,
	このドメイン, 도메인`)

// conditions open a sentence on what may be, as in a registrar's advice.
var conditions = phrasesOf(`if, when, once, wenn, falls, si, se, als, om, jeśli, если`)

// linkingVerbs are the words that may stand between a domain's name and its state.
var linkingVerbs = phrasesOf(`
	is, has, was, may, might, be, now, currently, available, steht, ist, wurde, est, a, está, è, staat, är, er, jest, je`)

// saleStates offer a domain.
var saleStates = phrasesOf(saleStateList)

const saleStateList = `
	for sale, available for purchase, zum verkauf, zu verkaufen, à vendre, en vente, en venta, a la venta, se vende, à venda,
	in vendita, te koop, till salu, til salg, til salgs, na sprzedaż, na prodej, satılık*, dijual, продается, продаётся, 出售, 转让,
	販売, 売り出, 판매`

// domainStates are all that a placeholder says of its name.
var domainStates = phrasesOf(saleStateList + `,
	is parked, been parked, has expired, is expired, is reserved, been registered, just registered, recently registered,
	is registered, erwerben, geparkt, reserviert, registriert, est réservé, été enregistré, aparcado, estacionado, è registrato,
	stato registrato, gereserveerd, geregistreerd, geparkeerd, parkerad, zaparkowana, припаркован, зарегистрирован, истек, истёк,
	已过期, 取得されて`)

// defaultTitles are the titles of servers' default pages, some of which are long.
var defaultTitles = phrasesOf(`
	welcome to nginx, welcome to openresty, welcome to tengine, welcome to centos, apache2 debian default page,
	apache2 ubuntu default page, apache http server test page, http server test page, test page for the apache http server,
	test page for the nginx http server, test page for the http server, iis windows server, iis windows, iis7, iis8, caddy works,
	web server s default page, domain default page, default web site page, default parallels plesk, welcome to xampp,
	cyberpanel installed, microsoft azure app service welcome, welcome to firebase hosting`)
