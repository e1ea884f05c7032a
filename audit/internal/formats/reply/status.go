package reply

import "net/http"

// IsRateLimit reports whether a status asks the client to slow down: 429, or Shopify's 430.
func IsRateLimit(status int) bool {
	return status == http.StatusTooManyRequests || status == statusThrottled
}
