package checks

var speedChecks []check
