package checks

import (
	"bytes"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// documentCheck declares a check on a file that may stand at any of several paths, the main one first.
// Its function sees only 2xx replies that are not plainly some other page.
func documentCheck(description finding.Check, paths []evidence.Document, judge func(*site, sight) verdict) check {
	return check{Check: description, documents: paths, site: func(s *site) verdict {
		return s.judgeDocuments(s.documents(paths), judge)
	}}
}

// documents looks at what the site served at each path.
func (s *site) documents(paths []evidence.Document) []sight {
	sights := make([]sight, len(paths))
	for i, document := range paths {
		sights[i] = s.look(s.Find(evidence.ForDocument, document.Path))
	}
	return sights
}

// judgeDocuments gives the best verdict among the places that may hold a document.
// With no hit, it is a skip only if the first, the main place, could not be seen.
func (s *site) judgeDocuments(places []sight, judge func(*site, sight) verdict) verdict {
	best := s.judgeDocument(places[0], judge)
	for _, place := range places[1:] {
		if best.status == finding.Pass {
			break
		}
		other := s.judgeDocument(place, judge)
		switch {
		case other.status == finding.Pass, other.status == finding.Warn && best.status != finding.Warn:
			best = other
		case other.status == finding.Fail && best.missing() && !other.missing():
			best = other // a broken document says more than a missing one
		}
	}
	return best
}

func (v verdict) missing() bool {
	return v.status == finding.Fail && (v.reason == finding.Absent || v.reason == finding.Soft404)
}

func (s *site) judgeDocument(seen sight, judge func(*site, sight) verdict) verdict {
	switch {
	case seen.isDamagedArchive():
		return fail(finding.Malformed, "it is a gzip file that cannot be unpacked").from(seen)
	case seen.blind != "":
		return seen.skipped()
	case !seen.ok():
		return fail(finding.Absent, "HTTP %d", seen.Status).from(seen)
	case seen.IsHTML():
		return fail(finding.Soft404, "an HTML page stands in its place").asRead().from(seen)
	case s.answersAnyPathWith(seen):
		return fail(finding.Soft404, "a made-up path gets the same reply").asRead().from(seen)
	}
	return judge(s, seen).from(seen)
}

// isDamagedArchive holds when a file came whole and is itself broken. A broken Content-Encoding is the server's error.
func (s sight) isDamagedArchive() bool {
	return s.blind == finding.ServerError && s.Reply != nil && s.Status/100 == 2 && s.Header.Get("Content-Encoding") == ""
}

// answersAnyPathWith reports whether the made-up path got this very reply, but for an echo of the path.
func (s *site) answersAnyPathWith(seen sight) bool {
	madeUp := s.look(s.Find(evidence.ForNotFound, ""))
	if !madeUp.ok() {
		return false
	}
	withoutPath := func(r sight) []byte {
		if len(r.URL.Path) <= 1 {
			return r.Body()
		}
		return bytes.ReplaceAll(r.Body(), []byte(r.URL.Path[1:]), nil)
	}
	return bytes.Equal(madeUp.Body(), seen.Body()) || bytes.Equal(withoutPath(madeUp), withoutPath(seen))
}
