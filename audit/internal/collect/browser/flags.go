package browser

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
)

// noBypass withdraws Chromium's built-in rule that loopback addresses bypass a proxy.
const noBypass = "<-loopback>"

var disabledFeatures = []string{
	// These send requests that are not the page's.
	"AutofillServerCommunication", "MediaRouter", "OptimizationHints", "Translate", "WebRtcHideLocalIpsWithMdns",
	// These try an http address as https first.
	"HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades",
	// These start a process for each window's address bar.
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup",
}

var switches = []string{
	// No traffic but the page's, and none that a proxy cannot carry.
	"disable-quic", "disable-background-networking", "disable-component-update", "disable-domain-reliability", "disable-sync",
	"disable-breakpad", "disable-default-apps", "disable-extensions", "disable-auto-reload",
	// A tab that is not in front loads as fast as one that is.
	"disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding",
	// No pop-ups or prompts.
	"block-new-web-contents", "deny-permission-prompts", "use-mock-keychain",
	// A container's /dev/shm is often too small.
	"disable-dev-shm-usage",
}

// options returns how Chromium is started. The sandbox, site isolation and the pop-up blocker stay on, though the library drops
// the sandbox for root. The library speaks to Chromium over a pipe, whose closing ends it even if we are killed.
func (b *Browser) options() []chromedp.ExecAllocatorOption {
	environment := slices.DeleteFunc(os.Environ(), mayHoldSecret)
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(b.path),
		chromedp.Headless,
		chromedp.NoFirstRun,
		chromedp.NoDefaultBrowserCheck,
		chromedp.UserAgent(b.userAgent),
		chromedp.WindowSize(viewportWidth, viewportHeight),
		chromedp.NoInheritEnv,
		chromedp.Env(environment...),

		// Nothing may go around the proxy: not loopback, name look-ups or WebRTC.
		chromedp.ProxyServer(b.defaultProxyAddress),
		chromedp.Flag("proxy-bypass-list", noBypass),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),

		chromedp.Flag("ignore-certificate-errors-spki-list", b.relay.pin),
		chromedp.Flag("disable-features", strings.Join(disabledFeatures, ",")),
		// Pages register their tools only in a browser that has the API.
		chromedp.Flag("enable-features", "WebMCP"),
		chromedp.Flag("password-store", "basic"),
		chromedp.Flag("js-flags", fmt.Sprintf("--max-old-space-size=%d", maxPageMemory>>20)),
	}
	for _, name := range switches {
		options = append(options, chromedp.Flag(name, true))
	}
	return options
}

// mayHoldSecret reports whether a "NAME=value" may have the model's key, or a password for PostgreSQL or a proxy.
func mayHoldSecret(variable string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
	return strings.HasPrefix(name, "ANTHROPIC_") || strings.HasPrefix(name, "PG") || strings.HasSuffix(name, "_PROXY")
}
