package store

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

func TestAnAttemptComesBackAsItWasStored(t *testing.T) {
	w := newRun(t, 2)
	want := audited(1, finding.Warn)
	want.Findings[0].Value, want.Findings[0].Page = new(0.0), "https://site-1.test/é"
	want.Findings[0].Detail, want.Findings[0].Quote, want.Findings[0].Evidence = "ours", "theirs", "<urn:uuid:1>"
	want.Sampled, want.Transient, want.Host = []string{"https://site-1.test/a"}, true, "elsewhere.test"
	want.Evidence = evidence.Location{File: "a.warc.gz", Offset: 1 << 33, Length: 7}
	check(t, w.Commit([]Attempt{want}))
	if tasks := collect(t, w.Tasks(t.Context(), false)); len(tasks) != 1 || tasks[0].Entry.Domain != keyAt(0) {
		t.Errorf("tasks = %v, want the first site", tasks)
	}
	db := reopen(t, w, 0)

	want.Site.Attempt = 1
	got := collect(t, db.Sites(t.Context(), Selection{Query: finding.Query{Bots: true}, Entries: true, Requests: true}))
	if diff := cmp.Diff(want, got[1].Attempt); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(finding.Record{Site: finding.Site{Key: keyAt(0), State: finding.Pending}}, got[0].Record); diff != "" {
		t.Error(diff)
	}
	lengths, err := db.EvidenceLengths(t.Context())
	check(t, err)
	if lengths["a.warc.gz"] != 1<<33+7 {
		t.Errorf("lengths = %v", lengths)
	}
	origins, err := db.AnsweredOrigins(t.Context(), 3)
	check(t, err)
	if diff := cmp.Diff([]string{"https://site-1.test"}, origins); diff != "" {
		t.Error(diff)
	}
}
