package challenge

// consentHeadlines are the titles and headings of pages that ask for consent.
var consentHeadlines = phrasesOf(`
	cookies on, use cookies, uses cookies, accept cookies, cookies zustimmen, verwenden cookies, before you continue,
	before you go on, before continuing, consent, privacy choices, privacy settings, privacy preferences, privacy gate, your privacy,
	cookie settings, cookie preferences, cookie choices, cookie wall, cookiewall, your data your choice, bevor sie fortfahren,
	bevor sie weitergehen, bevor du fortfährst, zustimmung, einwilligung, ihre privatsphäre, deine privatsphäre,
	datenschutzeinstellungen, privatsphäre einstellungen, cookie einstellungen, mit werbung, avant de continuer, avant d accéder,
	consentement, votre vie privée, vos choix, paramètres de confidentialité, antes de continuar, consentimiento, consentimento,
	tu privacidad, su privacidad, sua privacidade, prima di continuare, consenso, la tua privacy, voordat je verdergaat,
	voordat u verdergaat, voordat je doorgaat, toestemming, privacy instellingen, privacyinstellingen, cookie instellingen,
	cookiemuur, jouw privacy, uw privacy, innan du fortsätter, samtycke, samtykke, før du fortsætter, før du fortsetter,
	ennen kuin jatkat, zanim przejdziesz, twoja prywatność, twoją prywatność, nastavení soukromí, souhlas, devam etmeden önce,
	прежде чем продолжить, согласие, 続行する前に, 在继续之前, 계속하기 전에`)

// consentTerms mark a line of text as being about consent.
var consentTerms = phrasesOf(`
	cookie*, consent*, privacy, partner*, personal data, personalis*, personaliz*, tracking, advertis*, ads, accept*, agree*,
	your choice*, your mind, your device, datenschutz*, einwillig*, zustimm*, werbung, daten, widerruf*, données, partenaire*,
	publicité*, datos, socios, publicidad*, dados, parceiros, dati, consenso, pubblicit*, toestemming, gegevens, advertentie*, kakor,
	samtyck*, samtykk*, eväste*, zgod*, danych, souhlas*, çerez*, куки, согласи*, данных, クッキー, 同意, 쿠키, 동의`)

// acceptLabels are on the control that gives consent.
var acceptLabels = phrasesOf(`
	accept*, agree*, allow*, consent, continue, got it, ok, okay, yes, akzeptier*, zustimm*, stimme zu, einverstanden, annehmen,
	weiter, continuer, d accord, acept*, de acuerdo, continuar, aceit*, concordo, accett*, acconsento, akkoord, godkänn*, godta*,
	tillad*, hyväksy*, akceptuj*, zaakceptuj*, zgadzam, souhlasím, přijmout, elfogad*, kabul, setuju, принять, принимаю, согласен,
	прийняти, αποδοχή, 同意, 接受, 동의`)

// policyHeadlines name a page that only describes a site's use of data.
var policyHeadlines = phrasesOf(`
	policy, notice, statement, terms, datenschutzerklärung, richtlinie, politique, política, informativa, privacyverklaring,
	privacybeleid, cookiebeleid, integritetspolicy, polityka, zásady, politikası, политика, ポリシー, 政策, 방침`)

// ageHeadlines are the titles and headings of pages that ask the visitor's age.
var ageHeadlines = phrasesOf(`
	age verification, age check, age gate, verify your age, confirm your age, are you over 18, are you over 21, are you 18,
	are you 21, legal drinking age, altersprüfung, altersverifikation, bist du 18, sind sie 18, vérification de l âge, avez vous 18,
	verificación de edad, mayor de edad, maior de 18, sei maggiorenne, leeftijdscontrole, вам есть 18, 年齢確認`)

// signInHeadlines are the titles and headings of sign-in and password pages.
var signInHeadlines = phrasesOf(`
	log in, login, log on, sign in, signin, sign on, password, members only, private site, is private, welcome back, protected site,
	protected page, restricted area, authentication required, anmelden, anmeldung, einloggen, passwort*, geschützter bereich,
	connexion, se connecter, connectez vous, identifiez vous, mot de passe, iniciar sesión, inicia sesión, inicio de sesión,
	contraseña, iniciar sessão, entrar, senha, accedi, inloggen, aanmelden, wachtwoord, logga in, lösenord, log ind, logg inn,
	kirjaudu, zaloguj, logowanie, hasło, přihlášení, bejelentkezés, autentificare, giriş yap, masuk, đăng nhập, вход, войти,
	авторизация, пароль, вхід, σύνδεση, تسجيل الدخول, ログイン, パスワード, 登录, 登入, 密码, 로그인`)

// signInStatements say that a page is shown only after signing in.
var signInStatements = phrasesOf(`
	password protected, protected by a password, enter the password, using password, enter password, site is private,
	sign in to continue, log in to continue, login to continue, sign in to view, log in to view, must be logged in,
	must be signed in, must log in, must sign in, passwortgeschützt, mit passwort, protégé par un mot de passe,
	protégée par un mot de passe, connectez vous pour continuer, protegido por contraseña, protegida por contraseña,
	protegido por senha, protetto da password, beveiligd met een wachtwoord, lösenordsskydda*, chroniona hasłem, защищено паролем,
	защищена паролем, パスワードで保護, 密码保护`)
