package checks

var jsonldChecks []check
