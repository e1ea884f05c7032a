package evidence

// Browser is the topic of the access requests that are sent as an ordinary browser.
// The topic of any other access request is its bot's robots.txt token.
const Browser = "Chrome"
