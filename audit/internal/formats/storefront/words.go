package storefront

// The words are written without accents, since addresses have none and text is folded to match. An underscore
// joins the words of a phrase, and a final star stands for any ending. Each line is a language or a few neighbours.

// kindWords are the phrases that name each policy.
var kindWords = map[Policy]string{
	Returns: `
		return returns returning refund* exchanges cancellation right_of_withdrawal money_back
		ruckgabe* rueckgabe* rucksend* ruecksend* retoure* widerruf* umtausch* ruckerstattung* rueckerstattung*
		retour retours remboursement* retractation echanges
		devolucion* devolucao devolucoes reembolso* desistimiento trocas
		reso resi rimbors* recesso restituzion*
		retourneren retourbeleid retourvoorwaarden retourinformatie herroeping* terugbetaling* ruilen
		retur returer returnering returret* returpolicy angerratt* angrerett* fortrydelse* oppet_kop aterbetalning* palautu*
		zwrot* odstapien* vraceni vratenie odstoupeni visszakuld* elallas* returnare povrat* vracilo
		возврат* повернення връщане επιστροφ* iade*
		返品 返金 退货 退貨 退款 退换 退換`,
	Shipping: `
		shipping shipment* delivery deliveries postage
		versand versandkosten versandart* versandinfo* versandbeding* versandrichtlinie* lieferung lieferbeding* lieferinfo* lieferzeit*
		livraison* expedition frais_de_port
		envio envios entrega entregas frete portes
		spedizion* consegna consegne
		verzend* bezorg* levering leveringen levertijd*
		frakt* fragt* leverans* leveringsinfo* forsendelse toimitus toimitukset toimitustavat toimitusehdot
		dostawa dostawy wysylk* doprava dopravy doruceni dorucenie szallitas* livrare* dostava
		доставк* αποστολ* teslimat kargo
		配送 送料 発送 お届け 运费 運費 运送 運送 发货 發貨 送货 送貨 物流`,
	Privacy: `
		privacy* data_protection gdpr personal_data use_your_data
		datenschutz*
		confidentialite vie_privee donnees_personnelles informations_personnelles protection_des_donnees rgpd
		privacidad privacidade proteccion_de_datos protecao_de_dados
		riservatezza protezione_dei_dati
		gegevensbescherming
		integritet* personuppgift* personvern* privatliv* persondata* dataskydd* tietosuoja*
		prywatnosc* osobnich_udaju osobnych_udajov soukromi adatved* adatkezel* confidentialitate privatnost* zasebnost*
		конфиденциальност* конфіденційн* поверителност απορρητ* gizlilik
		プライバシー 個人情報 隐私 隱私 私隱 个人信息 個人資料`,
	Terms: `
		terms terms_of_use terms_of_sale conditions_of_use conditions_of_sale general_conditions tos t_c t_cs ts_cs user_agreement
		agb agbs geschaftsbedingungen geschaeftsbedingungen nutzungsbedingungen verkaufsbedingungen
		cgv cgu conditions_generales conditions_de_vente conditions_d_utilisation conditions_dutilisation
		terminos termos condiciones_generales condiciones_de_uso condiciones_de_compra condiciones_de_venta
		condiciones_de_contratacion condicoes_gerais
		termini condizioni_generali condizioni_di_vendita condizioni_d_uso
		voorwaarden gebruiksvoorwaarden verkoopvoorwaarden leveringsvoorwaarden servicevoorwaarden
		villkor kopvillkor anvandarvillkor vilkar kjopsvilkar kjopsbetingelser betingelser handelsbetingelser
		salgsbetingelser kayttoehdot sopimusehdot toimitusehdot
		regulamin* obchodni_podminky obchodne_podmienky aszf szerzodesi_feltetelek termeni uvjeti pogoji
		оферт* пользовательское_соглашение условия_использования общи_условия умови_використання οροι kullanim_kosullari satis_sozlesmesi
		規約 特定商取引 特商法 条款 條款 用户协议 服务协议`,
}

// fillers are the words that may stand beside a policy's name and leave its meaning unchanged: "notice" in
// "privacy notice", but not "screens" in "privacy screens". Any word of one or two letters is a filler too.
const fillers = `
	policy policies polic* notice statement information* info* conditions condition* rates cost costs charges options methods times
	and our the for free easy full legal customer website site store online general service services use sale purchase order orders
	payment* exchange warranty handling cookie* security details faq faqs help international page html htm php asp aspx
	your how about start make day days rights business worldwide domestic standard express collection pickup guarantee complaints guide
	und allgemeine* unsere zahlung* richtlinie* erklarung hinweis* reklamation* tage kostenlose*
	politique* modes frais tarifs delais paiement* nos des les sur vente charte generales jours gratuit*
	politica* aviso condiciones condicoes gastos cambios pago* pagamento* del servicio servico uso compra plazos prazos dias gratis
	informativa informazioni condizioni sulla sui diritto cambi costi tempi servizio derecho droit
	beleid verklaring algemene betal* och allmanna byten bytte
	polityka koszt* czas reklamac* platnosc* platba ochrana zasady zbozi tajekoztato altalanos conditii
	политика условия оплата обмен πολιτικη τροποι χρησης politikasi ve kosullari`

// notPolicies are phrases that hold a policy's word but name some other page.
const notPolicies = `
	return_to search_terms privacy_choices privacy_settings privacy_preferences privacy_request datenschutzeinstellungen
	returns_orders orders_returns orders_and_returns order_history do_not_sell track* login log_in sign_in glossary`
