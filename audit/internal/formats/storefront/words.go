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
		grazinim* atgriesan* tagastus* pengembalian doi_tra hoan_tien
		استرجاع الاسترجاع الإرجاع الاستبدال החזרות החזרים 반품* 환불* คืนสินค้า คืนเงิน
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
		pristatym* piegade kohaletoimetamine pengiriman giao_hang van_chuyen
		الشحن التوصيل משלוח משלוחים 배송* จัดส่ง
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
		конфиденциальност* конфіденційн* поверителност απορρητ* gizlilik kvkk
		privatum* privaatsus* privasi bao_mat quyen_rieng_tu
		الخصوصية פרטיות הפרטיות 개인정보* ความเป็นส่วนตัว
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
		taisykles noteikumi muugitingimused kasutustingimused syarat ketentuan dieu_khoan
		الشروط شروط תקנון תנאי_שימוש 이용약관 약관 ข้อกำหนด เงื่อนไขการใช้
		規約 特定商取引 特商法 条款 條款 用户协议 服务协议`,
}

// fillers are the words that may stand beside a policy's name and leave its meaning unchanged: "costs" in
// "delivery costs", but not "screens" in "privacy screens". Any word of one or two letters is a filler too.
const fillers = `
	information* info* conditions condition* rates cost costs charges options methods times
	and our the for easy full legal customer website site store online general service services use sale sales purchase order orders
	payment* exchange warranty handling cookie* security details faq faqs help international page html htm php asp aspx
	your how about start make day days rights business worldwide domestic standard express collection pickup guarantee complaints guide
	promise portal process procedure form instructions destinations area areas zones expedited
	und allgemeine* unsere zahlung* hinweis* reklamation* tage
	modes frais tarifs delais paiement* nos vos notre des les sur vente charte generales jours rapide
	condiciones condicoes gastos cambios pago* pagamento* del servicio servico uso compra plazos prazos dias rapido rapida
	informazioni condizioni sulla sui diritto cambi costi tempi servizio derecho droit
	algemene betal* och allmanna byten bytte
	koszt* czas reklamac* platnosc* platba ochrana zasady zbozi tovaru tajekoztato altalanos conditii
	условия оплата обмен τροποι χρησης ve kosullari mesafeli dan dung والأحكام الاستخدام`

// documentWords say that a text names a document, whatever name stands beside them: "Fenland Outfitters privacy notice".
const documentWords = `
	policy policies notice statement terms_of_use terms_of_sale terms_of_service terms_and_conditions terms_conditions
	conditions_of_use conditions_of_sale user_agreement
	richtlinie* erklarung datenschutzerklarung datenschutzerklaerung datenschutzhinweis* datenschutzbestimmung* datenschutzrichtlinie*
	agb geschaftsbedingungen nutzungsbedingungen widerrufsbelehrung widerrufsrecht versandbeding* lieferbeding*
	politique* cgv cgu conditions_generales conditions_de_vente conditions_d_utilisation
	politica* aviso terminos_y_condiciones condiciones_generales termos_e_condicoes termos_de_uso
	informativa termini_e_condizioni condizioni_generali condizioni_di_vendita
	beleid verklaring privacybeleid privacyverklaring retourbeleid algemene_voorwaarden
	integritetspolicy returpolicy kopvillkor personvernerklaering privatlivspolitik handelsbetingelser tietosuojaseloste
	polityka regulamin obchodni_podminky политика політика πολιτικη politikasi ポリシー 規約 政策 条款 條款
	politika kebijakan chinh_sach سياسة מדיניות 정책 นโยบาย`

// offerWords turn a policy's word into a promotion: "Free delivery".
const offerWords = `
	free kostenlos* gratis gratuit* offert* darmow* zdarma ingyenes ilmainen fri бесплатн* безкоштовн* δωρεαν ucretsiz 無料 免费 免費`

// notPolicies are phrases that hold a policy's word but name some other page.
const notPolicies = `
	return_to search_terms privacy_choices privacy_settings privacy_preferences privacy_request datenschutzeinstellungen
	returns_orders orders_returns orders_and_returns order_history do_not_sell track* login log_in sign_in glossary how_tos`
