package fetch

import "net/http"

// signed returns a request with a new signature, if the crawl signs. Call it just before sending, since a signature soon expires.
//
// A request under another name than ours is never signed. It is sent to learn how a site treats that name, and a signature
// would get it treated as ours.
func (c *Client) signed(request *http.Request) *http.Request {
	if c.options.Signer == nil || request.UserAgent() != c.options.UserAgent {
		return request
	}
	return c.options.Signer.Sign(request)
}
