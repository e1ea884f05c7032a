package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sitewave-project/sitewave/cmd/sitewave/internal/demoweb"
)

// serveDemoWeb is the script command "demoweb". It serves the invented sites until the script ends,
// writes their manifests as publishers.yaml and stores.yaml, and sets $PROXY, $PROXY_ADDRESS and $SSL_CERT_FILE:
//
//	demoweb
//	status 0 crawl publishers.yaml --out run --proxy $PROXY --allow-private --delay 0s
func serveDemoWeb(ts *testscript.TestScript, _ bool, _ []string) {
	web, err := demoweb.Start()
	ts.Check(err)
	ts.Defer(func() { web.Close() })

	ts.Check(os.WriteFile(ts.MkAbs("publishers.yaml"), demoweb.Publishers(), 0o644))
	ts.Check(os.WriteFile(ts.MkAbs("stores.yaml"), demoweb.Stores(), 0o644))
	ts.Check(os.WriteFile(ts.MkAbs("authority.pem"), web.AuthorityPEM(), 0o644))

	ts.Setenv("PROXY", web.Proxy)
	ts.Setenv("PROXY_ADDRESS", strings.TrimPrefix(web.Proxy, "http://"))
	ts.Setenv("SSL_CERT_FILE", ts.MkAbs("authority.pem"))
}
