//go:build unix

package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// A block is a file when the text before it ends with the file's name and a colon.
var fencedBlock = regexp.MustCompile("(?s)(?:`([^`\n]+)`:)?\n\n```(\\w*)\n(.*?)```")

// TestGuides types each guide's sh blocks into a shell, in order. Its crawls go to the invented web.
func TestGuides(t *testing.T) {
	for _, guide := range []string{"guide-analysts.md", "guide-authors.md", "guide-methodologists.md", "machines.md"} {
		t.Run(guide, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.must(os.CopyFS(r.path("datasets/example"), os.DirFS("../../datasets/example")))
			text, err := os.ReadFile("../../docs/" + guide)
			r.must(err)
			script := `cd "$1"; sitewave() { if [ "$1" = crawl ]; then set -- "$@" ` + strings.Join(r.network("0s"), " ") + `; fi; command sitewave "$@"; }` + "\n"
			for _, block := range fencedBlock.FindAllStringSubmatch(string(text), -1) {
				if name, language, body := block[1], block[2], block[3]; language == "sh" {
					script += body
				} else if name != "" {
					r.must(os.WriteFile(r.path(name), []byte(body), 0o644))
				}
			}
			if printed := r.startProgram("sh", "-ec", script, "sh", r.dir).ends(0, "").stdout.String(); printed == "" {
				t.Error("the guide ran no command")
			}
		})
	}
}
