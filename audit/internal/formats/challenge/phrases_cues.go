package challenge

// refusalCues are the things that challenges and block notices speak of.
var refusalCues = []phrases{suspectCues, referenceCues, denialCues, authorityCues, testCues, waitCues}

// suspectCues name what the visitor is taken for.
var suspectCues = phrasesOf(`
	is automated, automated access, automated tool*, automated traffic, automated request*, bots, scraping, scraper*, suspicious,
	your traffic, volume of traffic, too many requests, using a vpn, or proxy, real person, automatisierte zugriffe,
	automatisierte anfragen, verdächtig*, zu viele anfragen, personne réelle, trafic automatisé, suspecte, trop de requêtes,
	persona real, sospechos*, demasiadas solicitudes, suspeit*, sospett*, verdacht*, podejrzan*, подозрительн*,
	автоматические запросы, 异常流量, 异常访问, 不正なアクセス`)

// referenceCues identify the visitor or the incident.
var referenceCues = phrasesOf(`
	your ip, request id, incident id, ray id, support id, event id, block id, reference id, reference number, quote reference,
	error code, this error, ihre ip, ihrer ip, deine ip, votre ip, votre adresse ip, su ip, tu ip, su dirección ip, seu ip,
	tuo indirizzo ip, uw ip, din ip, twój adres ip, ваш ip, вашего ip, 您的ip`)

// denialCues say that the visitor may not go on.
var denialCues = phrasesOf(`
	blocked, denied, banned, suspended, not permit*, not allowed, was stopped, cannot be granted, not acceptable, try again later,
	turn it off, if this is a mistake, believe this is, gesperrt, blockiert, eingeschränkt, verweigert, bloqué*, refusé*, bloquead*,
	denegad*, bloccat*, inibit*, disabilitat*, geblokkeerd, blockerad, blokeret, blokkert, estetty, zablokowan*, zablokován*,
	blokkol*, blocat*, engellen*, diblokir, заблокирован*, заблоковано, блокиран*, محظور, محجوب, مسدود, 屏蔽, 拦截, ブロック, 차단`)

// authorityCues name who or what demands it.
var authorityCues = phrasesOf(`
	court order, by order of, of the authority, european economic area, usage policy, security policy, firewall, mod security,
	network administrator, gerichtsbeschluss, behörde, décision de justice, autorité, autoridad*, orden judicial, ordem judicial,
	autorità, rechterlijk bevel, domstol*, tuomioistui*, hatóság*, mahkeme*, решению суда, роскомнадзор*, рішенням суду`)

// testCues name a test that the visitor must pass.
var testCues = phrasesOf(`
	verify to continue, verification, secure connection, the puzzle, javascript and cookies, cookies and javascript, überprüfung,
	verifizierung, vérification, verificación, verificação, verifica, verificatie, weryfikacja, doğrulama*, проверка, 验证`)

// waitCues promise that the site will follow. They leave out "please wait", which an app's shell says too.
var waitCues = phrasesOf(`
	be redirected, redirected automatically, estimated wait, slide the, drag the, automatisch weitergeleitet, serez redirigé,
	será redirigido, será redirecionado, verrai reindirizzato, doorgestuurd, будете перенаправлены, 自动跳转`)

// unbuiltCues are the things that a page speaks of before its site opens: the site to come, the work on it, the wait, and a reminder.
var unbuiltCues = []phrases{
	phrasesOf(`
		new website, new site, new store, new shop, something amazing, something great, something big, something new,
		something awesome, something exciting, neue website, neuen website, neue webseite, neuen webseite, neuer shop, nouveau site,
		nuevo sitio, nueva web, novo site, nuovo sito, nieuwe website, ny hemsida, nowa strona, новый сайт`),
	phrasesOf(`
		working hard on, re working on, are working on, in the works, pardon our dust, almost ready, finishing touches,
		wir arbeiten an, nous préparons, estamos trabajando, estamos trabalhando, stiamo lavorando, we werken aan, мы работаем над`),
	phrasesOf(`
		stay tuned, check back soon, check back later, on its way, re launching, go live, bald wieder vorbei, revenez bientôt,
		vuelve pronto, volte em breve, torna presto, kom snel terug`),
	phrasesOf(`be notified, notify me, get notified, when we launch, when we open, benachrichtig*, être informé, avísame, avvisami`),
}

// hostingCues are the things that a host's or a registrar's page speaks of: an installation, the next step, the name, and its price.
var hostingCues = []phrases{
	phrasesOf(`
		successfully installed, successfully started, hosting account, default site, erfolgreich installiert,
		erfolgreich eingerichtet, votre hébergement, cuenta de hosting, хостинг успешно`),
	phrasesOf(`
		if you re seeing this, if you are seeing this, if you see this, replace this page, upload your files, public html, htdocs,
		wenn sie diese seite sehen, si vous voyez cette page, si ves esta página, если вы видите эту страницу`),
	phrasesOf(`this domain, premium domain, premium name, diese domain, ce domaine, este dominio, questo dominio, этот домен`),
	phrasesOf(`make an offer, make offer, lease to own, related searches, gebot abgeben, faire une offre, hacer una oferta`),
}
