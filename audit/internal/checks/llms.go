package checks

var llmsChecks []check
