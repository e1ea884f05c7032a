package browser

import (
	"slices"
	"strings"
	"testing"
)

func TestUsualPlaces(t *testing.T) {
	environment := map[string]string{"HOME": "/Users/ada", "ProgramFiles": `D:\Programs`, "LocalAppData": `C:\Users\ada\AppData\Local`}
	getenv := func(name string) string { return environment[name] }
	for system, wanted := range map[string][]string{
		"linux": {"google-chrome"},
		"darwin": {
			"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
			"/Users/ada/Applications/Chromium.app/Contents/MacOS/Chromium",
		},
		"windows": {`D:\Programs\Google\Chrome\Application\chrome.exe`, `C:\Users\ada\AppData\Local\Google\Chrome\Application\chrome.exe`},
	} {
		places := usualPlaces(system, getenv)
		for _, want := range wanted {
			if !slices.Contains(places, want) {
				t.Errorf("%s: %q lacks %q", system, places, want)
			}
		}
		underUnsetVariable := func(place string) bool { return strings.HasPrefix(place, `\`) }
		if places[0] != "chromium" || slices.ContainsFunc(places, underUnsetVariable) {
			t.Errorf("%s: got %q", system, places)
		}
	}
}
