package version

import "testing"

func TestVersionsAreOrderedByNumber(t *testing.T) {
	for text, want := range map[string]bool{"1.10.0": true, "2.0.0-rc1": true, "1.9.0": false, "1.2.3": false, "unknown": false} {
		if got := IsLater(text, "1.9.0"); got != want {
			t.Errorf("%s is later than 1.9.0: got %t", text, got)
		}
	}
}
