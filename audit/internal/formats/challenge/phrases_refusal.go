package challenge

// challengeHeadlines are the titles and headings of challenges.
var challengeHeadlines = phrasesOf(`
	captcha, security check, security checkpoint, security verification, security challenge, security screening, browser check,
	browser verification, browser test, browser validation, device check, device verification, connection check, bot check,
	bot verification, bot protection, bot detection, robot check, robot or human, anti bot, antibot, human verification, human check,
	are you human, are you a human, are you a robot, are you a bot, verification required, challenge validation, ddos protection,
	ddos guard, checking browser, checking device, checking connection, verifying browser, verifying device, verifying connection,
	unusual traffic, unusual activity, sicherheitsüberprüfung, sicherheitsprüfung, sicherheitsabfrage, sicherheitscheck,
	browserprüfung, geräteprüfung, browser wird, vérification de sécurité, contrôle de sécurité, vérification du navigateur,
	vérification en cours, verificación de seguridad, comprobación de seguridad, verificación humana, verificando navegador,
	verificação de segurança, controllo di sicurezza, verifica di sicurezza, verifica del browser, controllo del browser,
	beveiligingscontrole, veiligheidscontrole, säkerhetskontroll, weryfikacja przeglądarki, sprawdzanie przeglądarki,
	kontrola bezpieczeństwa, bezpečnostní kontrola, güvenlik kontrolü, güvenlik doğrulaması, verifikasi keamanan, проверка браузера,
	проверка устройства, проверка безопасности, вы не робот, перевірка браузера, 安全验证, 安全检查, 人机验证, 访问验证, 安全驗證,
	セキュリティチェック, 보안 확인`)

// waitingTitles are a challenge's only when they are its whole title. An app's shell may show them while it loads.
var waitingTitles = phrasesOf(`
	one moment please, one more step, just a second, verifying, einen moment, einen moment bitte, nur einen moment,
	einen augenblick bitte, un instant, un momento, um momento, even geduld, een ogenblik geduld, один момент,
	しばらくお待ちください, 请稍候`)

// challengeStatements are what a challenge says to the visitor.
var challengeStatements = phrasesOf(`
	you are human, you are a human, you re human, you re a human, not a robot, not a bot, you are a bot, you are a robot,
	you were a bot, are you a robot, are you human, site connection is secure, security of your connection,
	complete the security check, solve the captcha, solve this captcha, complete the captcha, characters you see, press and hold,
	press hold, unusual traffic from, unusual activity from, suspicious activity from, automated requests from,
	automated traffic from, kein roboter, kein bot, ein mensch sind, ein mensch bist, pas un robot, êtes un humain, êtes humain,
	êtes bien un humain, no eres un robot, no es un robot, no soy un robot, eres humano, eres un humano, usted es humano,
	não é um robô, não sou um robô, você é humano, non sei un robot, non sono un robot, non essere un robot, sei un essere umano,
	sei umano, geen robot, een mens bent, inte är en robot, ikke er en robot, et ole robotti, nie jesteś robotem, jesteś człowiekiem,
	nejste robot, nu ești robot, nem robot, robot olmadığınızı, insan olduğunuzu, bukan robot, không phải là robot, вы не робот,
	я не робот, а не робот, вы человек, ви не робот, δεν είστε ρομπότ, لست روبوت*, ربات نیستید, 不是机器人, 不是機器人, 您是真人,
	完成验证, 拖动滑块, ロボットではない, ロボットではありません, 人間であること, 로봇이 아닙니다, 사람인지 확인`)

// checkingVerbs say that the site is testing something. They leave out "check your", which is advice.
var checkingVerbs = phrasesOf(`
	checking, verifying, validating, we check, we verify, we validate, being checked, being verified, to verify, to make sure,
	wir prüfen, wir überprüfen, geprüft, überprüft, überprüfung, vérifions, vérification, comprobando, comprobamos, verificando,
	verificamos, verifichiamo, controlliamo, controleren, gecontroleerd, kontrollerar, sprawdzamy, ověřujeme, kontrol ediliyor,
	memeriksa, проверяем, проверка, перевіряємо, 正在检查, 正在验证, 確認しています, 확인하는 중`)

// checkedThings are what a challenge tests.
var checkedThings = phrasesOf(`
	your browser, your device, your connection, your request, this request, this visit, a real person, a real visitor, ihr browser,
	ihren browser, ihres browsers, dein browser, deinen browser, ihre anfrage, ihre verbindung, ihr gerät, votre navigateur,
	votre demande, votre requête, votre connexion, votre appareil, su navegador, tu navegador, su solicitud, tu solicitud,
	su conexión, tu conexión, seu navegador, sua conexão, tuo browser, tua richiesta, uw browser, je browser, uw verzoek,
	din webbläsare, twoją przeglądarkę, váš prohlížeč, tarayıcınız*, browser anda, ваш браузер, вашего браузера, ваш запрос,
	您的浏览器, ブラウザ, 브라우저`)

// refusalTitles are a block notice's only when they are its whole title or heading.
var refusalTitles = phrasesOf(`blocked, forbidden, denied, gesperrt, verboten, bloqué, bloqueado, заблокировано`)

// blockStatements are the sentences of block notices that name no blocked thing.
var blockStatements = phrasesOf(`
	required to block, ordered to block, t have permission to access, not have permission to access, automated access is not,
	bots are not allowed, crawlers are not allowed, unavailable in most, aus urheberrechtlichen gründen nicht,
	aus rechtlichen gründen nicht, unavailable for legal reasons`)

// blockHeadlines are the titles and headings of block notices.
var blockHeadlines = phrasesOf(`
	access denied, access is denied, access blocked, access restricted, restricted access, access forbidden, access prohibited,
	access not allowed, access unavailable, 403 forbidden, request blocked, request rejected, request denied, site blocked,
	website blocked, page blocked, url blocked, content blocked, domain blocked, ip blocked, blocked site, blocked website,
	blocked page, blocked url, block page, been blocked, are blocked, is blocked, url filtering, web filter, content filter,
	unavailable for legal reasons, not available in your, unavailable in your, zugriff verweigert, zugang verweigert,
	zugriff gesperrt, zugang gesperrt, zugriff blockiert, seite gesperrt, webseite gesperrt, website gesperrt, accès refusé,
	accès bloqué, accès interdit, accès restreint, site bloqué, page bloquée, acceso denegado, acceso bloqueado, acceso restringido,
	sitio bloqueado, página bloqueada, acesso negado, acesso bloqueado, site bloqueado, accesso negato, accesso bloccato,
	sito bloccato, sito non raggiungibile, pagina bloccata, toegang geweigerd, geen toegang, website geblokkeerd, åtkomst nekad,
	adgang nægtet, ingen tilgang, pääsy estetty, odmowa dostępu, dostęp zablokowany, strona zablokowana, přístup odepřen,
	acces interzis, acces blocat, hozzáférés megtagadva, erişim engellendi, erişime engellenmiştir, erişim reddedildi, akses ditolak,
	situs diblokir, internet positif, internet sehat, truy cập bị từ chối, доступ ограничен, доступ запрещен, доступ запрещён,
	доступ закрыт, доступ заблокирован, ресурсу ограничен, ресурсу заблокирован, ресурсу закрыт, сайт заблокирован,
	ресурс заблокирован, страница заблокирована, доступ обмежено, доступ заборонено, απαγορεύεται η πρόσβαση, الموقع محظور,
	الموقع محجوب, تم رفض الوصول, 访问被拒绝, 拒绝访问, 禁止访问, 访问受限, 存取被拒, アクセス拒否, アクセス制限,
	アクセスが拒否されました, 접근 차단, 차단 안내`)

// blockedThings are what a block notice says is blocked.
var blockedThings = phrasesOf(`
	this site, this website, this web site, this page, this web page, this webpage, this address, this url, this domain,
	this resource, this content, this request, the website, the web site, the site you, the page you, the url, requested url,
	requested page, requested site, your ip, your access, your request, your address, your network, your connection, you have been,
	you ve been, access has been, access is, access was, diese seite, diese webseite, diese website, dieser seite, dieser webseite,
	dieser website, ihre ip, ihre anfrage, ihr zugriff, ce site, cette page, cette adresse, votre ip, votre adresse ip,
	votre requête, votre accès, este sitio, esta página, esta web, su ip, tu ip, dirección ip, su solicitud, este site, seu ip,
	seu acesso, questo sito, questa pagina, presente sito, indirizzo ip, deze website, deze site, deze pagina, uw ip,
	denna webbplats, denne side*, denne hjemmeside, ta strona, tej strony, tato stránka, acest site, bu site*, bu internet sitesi*,
	situs*, laman*, trang web, ресурс*, сайт*, страниц*, ваш ip, ιστότοπο*, الموقع, سایت, تارنما*, האתר, เว็บไซต์, 网站, 页面, 網站,
	您的访问, 您的请求, サイト, ページ, 사이트`)

// blockingVerbs say that it is blocked. They leave out "forbidden" and its like, which copyright notices use.
var blockingVerbs = phrasesOf(`
	blocked, denied, restricted, rejected, barred, banned, blacklisted, has been limited, has been disabled, has been seized,
	not available in your, unavailable in your, not accessible from your, not available from your, gesperrt, blockiert, verweigert,
	in ihrem land nicht, bloqué*, refusé*, restreint, pas disponible dans votre, bloquead*, denegad*, restringid*,
	no está disponible en su, no está disponible en tu, negado, bloccat*, inibit*, negato, geblokkeerd, geweigerd, blockerad,
	spärrad, blokeret, blokkert, zablokowan*, zablokován*, blocat*, engellen*, idari tedbir, koruma tedbiri, diblokir, disekat,
	tidak dapat diakses, tidak bisa diakses, bị chặn, заблокирован*, ограничен, заблоковано, обмежено, αποκλειστεί, محظور, محجوب,
	حجب, حظر, مسدود, امکان پذیر نمی باشد, חסום, נחסם, ถูกระงับ, ปิดกั้น, 被拦截, 被阻止, 被阻断, 被屏蔽, 封鎖, ブロックされ,
	制限されて, 차단`)

// otherSubjects mark a sentence on a browser's features, as in an app's shell, or on what may happen, as in a site's terms.
var otherSubjects = phrasesOf(`
	javascript, script*, cookie*, adblock*, ad block*, pop up*, popup*, video*, embed*, supports, may be, can be, will be, items,
	products`)
