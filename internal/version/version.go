// Package version names this release of Sitewave.
package version

// Engine is stored with every finding set and score, and is part of the crawler's User-Agent.
const Engine = "1.1.0"
