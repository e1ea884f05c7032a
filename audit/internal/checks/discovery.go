package checks

var discoveryChecks []check
