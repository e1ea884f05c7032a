package checks

var sitemapChecks []check
