package checks

var transportChecks []check
