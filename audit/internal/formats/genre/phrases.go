package genre

// All phrases are in lower case.
var (
	buyPhrases = stems(`add to cart, add to bag, add to basket, add to shopping, add to trolley, buy it now, in den warenkorb,
		in den einkaufswagen, zum warenkorb hinzu, ajouter au panier, añadir al carrito, añadir a la cesta, agregar al carr,
		adicionar ao carrinho, adicionar à sacola, aggiungi al carrello, in winkelwagen, in winkelmand, aan winkelwagen,
		do koszyka, do košíku, do košíka, kosárba, adaugă în coș, adauga in cos, v košarico, u košaricu, u korpu, lägg i varukorg,
		lägg i kundvagn, læg i kurv, tilføj til kurv, legg i handlekurv, lisää ostoskoriin, lisa ostukorvi, pievienot grozam,
		į krepšelį, sepete ekle, προσθήκη στο καλάθι, в корзину, у кошик, до кошика, в количката, в кошницата, إلى السلة, للسلة,
		افزودن به سبد, הוספה לסל, הוסף לסל, कार्ट में, thêm vào giỏ, ke keranjang, ใส่ตะกร้า, ลงตะกร้า, カートに入れる, カートに追加,
		かごに入れる, 加入购物车, 加入購物車, 장바구니 담기, 장바구니에 담기`)

	sortPhrases = stems(`sort by, sorted by, default sorting, sortieren, sortierung, sortiert nach, standardsortierung, trier par,
		tri par, ordenar por, ordina per, sorteer op, sorteren, sortuj, řadit, zoradiť, rendezés, sortera, sorter efter,
		sorter etter, järjestä, sırala, сортиров, сортув, ترتيب حسب, 並び替え, 並び順, 排序, 정렬,
		sortează, razvrsti, sortiraj, sorteeri, kārtot, rūšiuoti, rikiuoti, ταξινόμηση, сортиране, مرتب سازی, מיין לפי, क्रमबद्ध, sắp xếp,
		urutkan, เรียงตาม`)

	// shippingWords mark an amount as a delivery charge or an order's threshold, and so as no product's price.
	shippingWords = stems(`shipping, delivery, orders over, versandkostenfrei, kostenloser versand, gratis versand, livraison,
		envío, envio, frete, spedizione, verzending, dostawa, doprava, frakt, kargo, доставка, 送料, 运费,
		minimum order, mindestbestell, minimum de commande, pedido mínimo, ordine minimo, minimale bestel, минимальный заказ`)

	// notFoundNames count only as the whole of a title or heading.
	notFoundNames = stems(`404, error 404, 404 error, 404 page, fehler 404, erreur 404, errore 404, erro 404, ошибка 404, not found,
		nicht gefunden, oops`)

	// notFoundPhrases count anywhere in a line.
	notFoundPhrases = stems(`page not found, 404 not found, 404: not found, file not found, product not found, article not found,
		post not found, story not found, item not found, content not found, nothing found, page can't be found, page can’t be found,
		page cannot be found, page could not be found, page was not found, page doesn't exist, page doesn’t exist,
		page does not exist, page no longer exists, page is no longer available, article is no longer available, 404 (not found),
		looking for could not be found, looking for cannot be found, looking for does not exist, looking for doesn't exist,
		looking for doesn’t exist, find that page, find the page, find this page, seite nicht gefunden,
		seite wurde nicht gefunden, seite konnte nicht gefunden, seite existiert nicht, artikel nicht gefunden,
		produkt nicht gefunden, page introuvable, page non trouvée, page n'existe pas, page n’existe pas, produit introuvable,
		página no encontrada, página no existe, producto no encontrado, página não encontrada, produto não encontrado,
		pagina non trovata, prodotto non trovato, pagina niet gevonden, nie znaleziono strony, strona nie istnieje,
		stránka nenalezena, stránka nebyla nalezena, stránka sa nenašla, oldal nem található, pagina nu a fost găsită,
		sidan hittades inte, sidan kunde inte hittas, siden blev ikke fundet, fant ikke siden, sivua ei löytynyt, sayfa bulunamadı,
		σελίδα δεν βρέθηκε, страница не найдена, сторінку не знайдено, الصفحة غير موجودة, הדף לא נמצא, halaman tidak ditemukan,
		không tìm thấy trang, ไม่พบหน้า, ページが見つかりません, ページは見つかりません, 页面不存在, 页面未找到, 找不到页面, 找不到頁面, 페이지를 찾을 수 없`)
)
