package checks

var probeChecks []check
