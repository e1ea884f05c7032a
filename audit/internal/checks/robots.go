package checks

var robotsChecks []check
