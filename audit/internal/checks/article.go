package checks

var articleChecks []check
