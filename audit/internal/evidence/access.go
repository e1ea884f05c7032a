package evidence

// Browser is the topic of the access probes that are sent as an ordinary browser.
// The others have their bot's robots.txt token.
const Browser = "Chrome"
