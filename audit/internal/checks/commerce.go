package checks

var commerceChecks []check
