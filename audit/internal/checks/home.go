package checks

var homeChecks []check
