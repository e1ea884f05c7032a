package checks

var pageChecks []check
