// Package page reads the facts that checks and sampling need from one parse of an HTML page.
package page

// Page is what one HTML page says.
type Page struct{}
