package evidence

// Browser is the topic of the access requests that are sent with Chrome's headers.
// The topic of any other access request is its bot's robots.txt token.
const Browser = "Chrome"
