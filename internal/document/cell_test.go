package document

import "testing"

func TestNumbersShowHalvesUp(t *testing.T) {
	for want, cell := range map[string]Cell{
		"56.3": Score(56.25), "0.2": Score(0.15), "12.4": Score(12.35 - 1e-12), "56.2": Score(56.2499), "13": Number(12.5, 0),
		"-0.3": Change(-0.25, 1), "+0.3": Change(0.25, 1), "0.0": Change(-0.01, 1), "6.3%": Percent(0.0625), "0.125": Number(0.125, -1),
	} {
		if cell.String() != want {
			t.Errorf("%s is shown as %s, want %s", cell.Exact(), cell, want)
		}
	}
}
