package checks

var productChecks []check
