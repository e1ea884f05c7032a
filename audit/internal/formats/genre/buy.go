package genre

// IsBuyLabel reports whether a text is that of a button that buys a product.
// SHIM
func IsBuyLabel(text string) bool { return isBuyButton(text) }
