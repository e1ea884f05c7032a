package evidence

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// savedFile is a WARC file of random visits.
type savedFile struct {
	dir, path string
	data      []byte
	visits    []Uncommitted
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saveVisits(t *testing.T, draw *rand.Rand, count int) savedFile {
	t.Helper()
	file := savedFile{dir: t.TempDir()}
	archive := openArchive(t, file.dir, nil)
	for range count {
		visit := randomVisit(draw)
		file.visits = append(file.visits, Uncommitted{Location: appendVisit(t, archive, visit), ScanID: visit.ScanID})
	}
	file.path = file.visits[0].path(file.dir)
	data, err := os.ReadFile(file.path)
	must(t, err)
	file.data = data
	return file
}

// mend gives the file other bytes, and mends its tail. It returns the tail and the bytes that are left.
func (f savedFile) mend(t *testing.T, data []byte, committed map[string]int64) (Tail, []byte) {
	t.Helper()
	must(t, os.WriteFile(f.path, data, 0o666))
	tails, err := Tails(f.dir, committed)
	if err != nil || len(tails) != 1 {
		t.Fatalf("got the tails %v and %v, want one", tails, err)
	}
	must(t, tails[0].Mend())
	left, err := os.ReadFile(f.path)
	if !os.IsNotExist(err) {
		must(t, err)
	}
	return tails[0], left
}

func endOf(visit Uncommitted) int64 { return visit.Offset + visit.Length }

func TestOnlyATornVisitIsCutOff(t *testing.T) {
	draw := rand.New(rand.NewPCG(3, 4))
	file := saveVisits(t, draw, 5)
	for range 100 {
		cut := draw.Int64N(int64(len(file.data)) + 1)
		zeros := make([]byte, draw.IntN(2)*5000) // a power cut may leave them in place of what was written
		var whole []Uncommitted
		var length int64
		for _, visit := range file.visits {
			if endOf(visit) <= cut {
				whole = append(whole, visit)
				length = endOf(visit)
			}
		}

		tail, left := file.mend(t, slices.Concat(file.data[:cut], zeros), nil)
		if diff := cmp.Diff(whole, tail.Visits); diff != "" || tail.Damaged || !slices.Equal(left, file.data[:length]) {
			t.Fatalf("cut at %d: %d bytes are left, want %d; damaged: %t; %s", cut, len(left), length, tail.Damaged, diff)
		}
	}
}

func TestATailBeginsAfterWhatIsCommitted(t *testing.T) {
	file := saveVisits(t, rand.New(rand.NewPCG(5, 6)), 4)
	name := file.visits[0].File
	tail, _ := file.mend(t, file.data, map[string]int64{name: endOf(file.visits[1])})
	if diff := cmp.Diff(file.visits[2:], tail.Visits); diff != "" {
		t.Error(diff)
	}
	if got := validate(t, file.path); got != 4 {
		t.Errorf("%d visits are left, want 4", got)
	}
	if tails, err := Tails(file.dir, map[string]int64{name: endOf(file.visits[3])}); err != nil || len(tails) > 0 {
		t.Errorf("a committed file has the tails %v: %v", tails, err)
	}
}

func TestDamageIsNoticedAndCutsNothingOff(t *testing.T) {
	const width = 64
	draw := rand.New(rand.NewPCG(7, 8))
	file := saveVisits(t, draw, 4)
	for range 300 {
		index := draw.IntN(3)
		hit := file.visits[index]
		data := slices.Clone(file.data)
		at := hit.Offset + draw.Int64N(hit.Length-width+1)
		for i := range int64(width) {
			data[at+i] ^= byte(1 + draw.IntN(255))
		}

		tail, left := file.mend(t, data, nil)
		if !tail.Damaged || !slices.Equal(tail.Visits, file.visits[:index]) || !slices.Equal(left, data) {
			t.Fatalf("damage at %d gave %+v, and left %d of %d bytes", at, tail, len(left), len(data))
		}
		_, visitErr := hit.Visit(file.dir, hit.ScanID)
		_, recordsErr := hit.Records(file.dir, hit.ScanID)
		if !errors.Is(visitErr, ErrDamaged) || !errors.Is(recordsErr, ErrDamaged) {
			t.Fatalf("damage at %d gave %v and %v", at, visitErr, recordsErr)
		}
	}
}

func TestAnotherScanAtALocationIsDamage(t *testing.T) {
	file := saveVisits(t, rand.New(rand.NewPCG(9, 10)), 1)
	_, visitErr := file.visits[0].Visit(file.dir, "another")
	_, recordsErr := file.visits[0].Records(file.dir, "another")
	if !errors.Is(visitErr, ErrDamaged) || !errors.Is(recordsErr, ErrDamaged) {
		t.Errorf("got %v and %v", visitErr, recordsErr)
	}
}
