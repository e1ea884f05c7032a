package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"iter"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// Create makes a run whose sites are all pending, wholly or not at all; [OpenWriter] then opens it.
// The store works out the wave's Listed, FindingSet, ManifestSHA256 and times of scans.
func Create(ctx context.Context, dir string, wave Wave, entries iter.Seq2[evidence.Entry, error]) error {
	return Build(ctx, dir, "a crawl", func(stage string) error { return Initialise(ctx, stage, wave, entries) })
}

// Initialise is [Create] for the folder that [Build] gives.
func Initialise(ctx context.Context, stage string, wave Wave, entries iter.Seq2[evidence.Entry, error]) (err error) {
	s, err := newSession(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	if err := s.attach(ctx, stage, true); err != nil {
		return err
	}
	if err := s.exec(ctx, fmt.Sprintf("BEGIN; %s %s INSERT INTO store.format VALUES (%d); COMMIT", tablesSQL, storedViews(), Format)); err != nil {
		return writeError(err)
	}
	var badEntry error
	err = s.transact(func(b *batch) error {
		if wave.Provenance.ManifestSHA256, badEntry = b.addEntries(ctx, wave, entries); badEntry != nil {
			return badEntry
		}
		for i, rubric := range wave.Rubrics {
			b.addRubric(i, rubric)
		}
		b.addFindingSet(1, FindingSet{wave.Provenance.Engine, wave.Provenance.BotList, wave.Checks, wave.Collected})
		wave.Rubrics, wave.Checks, wave.Collected = nil, nil, nil
		b.add("wave", b.encoded(wave, 1))
		return nil
	})
	if badEntry != nil {
		return badEntry
	}
	if err == nil {
		err = s.exec(ctx, "CHECKPOINT run")
	}
	return writeError(err)
}

// addEntries returns the manifest's hash, which covers all that the manifest says and nothing of the machine.
func (b *batch) addEntries(ctx context.Context, wave Wave, entries iter.Seq2[evidence.Entry, error]) (string, error) {
	var rubrics []string
	for _, rubric := range wave.Rubrics {
		if rubric.Listed {
			rubrics = append(rubrics, rubric.SHA256)
		}
	}
	digest := sha256.New()
	encoder := json.NewEncoder(digest)
	b.fail(encoder.Encode([]any{
		wave.ID, wave.Title, wave.Vertical, wave.Contact, wave.PagesPerSite, wave.Seed, wave.MaxRedirects,
		append([]string{}, wave.Collect...), rubrics,
	}))
	position := 0
	for e, err := range entries {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return "", err
		}
		b.fail(encoder.Encode(e))
		domain := e.Domain
		if domain == e.Key {
			domain = ""
		}
		b.add("entries", position, text(e.Key), text(e.Cohort), b.encoded(e.Labels, len(e.Labels)),
			text(domain), e.Pinned, b.encoded(e.Pages, len(e.Pages)), b.encoded(e.SelfReported, len(e.SelfReported)))
		position++
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}

func (b *batch) addRubric(ordinal int, rubric finding.Rubric) {
	b.add("rubrics", ordinal, rubric.Ref, rubric.SHA256, rubric.Listed, rubric.Text)
}
