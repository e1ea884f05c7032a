package evidence

// IsPage reports whether the request is for a page, as a browser would open it, and not for a file that programs read.
func (p Purpose) IsPage() bool {
	switch p {
	case ForHome, ForTiming, ForNotFound, ForSample, ForCandidate, ForMarkdown, ForPlainHTTP, ForListing, ForPolicy, ForAccess:
		return true
	}
	return false
}
