package checks

import (
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestLLMSChecks(t *testing.T) {
	for name, c := range map[string]struct{ body, wants string }{
		"both links": {"# A\n- [Start](/docs/start)\n- [Plans](/buy)", "present:pass=42 valid:pass key_links:pass"},
		"a section":  {"# A\n## Docs\n- [Start](/start)", "valid:pass key_links:warn"},
		"a bare URL": {"# A\nPricing: https://example.test/buy", "valid:warn key_links:warn"},
		"a headline": {"# A\n- [Oil prices rise for a third week](/2026/oil-prices-rise-for-a-third-week)", "key_links:fail/absent"},
		"Japanese":   {"# A\n- [開発者向けドキュメント](/a)\n- [料金プラン](/b)", "key_links:pass"},
		"Hindi":      {"# A\n- [दस्तावेज़](/a)\n- [B](/%D1%86%D0%B5%D0%BD%D1%8B)", "key_links:pass"},
		"a template": {"# {{ site.title }}\n- [A](/a)", "valid:fail/malformed"},
		"no title":   {"We sell kettles.", "present:pass valid:fail/malformed"},
		"UTF-16":     {"\xff\xfe#\x00 \x00A\x00", "present:pass valid:warn"},
		"blank":      {"\ufeff \n", "present:fail/empty valid:fail/empty"},
		"an error":   {"404 page not found\n", "present:fail/soft_404"},
		"JSON":       {`{"error": true}`, "present:fail/soft_404 key_links:fail/soft_404"},
		"an image":   {"\x89PNG\r\n\x1a\n\x00", "present:fail/malformed"},
	} {
		t.Run(name, func(t *testing.T) {
			expectAll(t, visitOf(finding.Publisher, document("/llms.txt", 200, c.body)), "llms.", c.wants)
		})
	}
}

func TestACutLLMSFileProvesNoAbsence(t *testing.T) {
	visit := visitOf(finding.Publisher, cut(document("/llms.txt", 200, "# A\n")), cut(document("/llms-full.txt", 200, "All of it")))
	expectAll(t, visit, "llms.", "present:pass valid:skip/too_large full:pass")
}

func TestShopifysLLMSFileSaysSo(t *testing.T) {
	for body, want := range map[string]bool{"# A\nInstall https://shop.app/SKILL.md": true, "# A\nWe left Shopify.": false} {
		f := findingOf(t, visitOf(finding.Ecommerce, document("/llms.txt", 200, body)), "llms.present")
		if f.Status != finding.Pass || strings.Contains(f.Detail, "via Shopify") != want {
			t.Errorf("%q: %s, %s", body, f.Status, f.Detail)
		}
	}
}
