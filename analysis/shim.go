package analysis

type site = auditedSite // SHIM

var errApart = errNotLoadedTogether // SHIM
