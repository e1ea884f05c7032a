package browser

import (
	"os"
	"os/exec"
	"runtime"
)

// Find returns the path of an installed Chromium or Chrome, or "" if there is none.
func Find() string {
	for _, place := range usualPlaces(runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(place); err == nil {
			return path
		}
	}
	return ""
}

// usualPlaces lists the names to look for on the PATH, and then the paths at which a system's installers put the browser.
func usualPlaces(system string, getenv func(string) string) []string {
	places := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable"}
	addUnder := func(folder string, paths ...string) {
		if folder == "" {
			return
		}
		for _, path := range paths {
			places = append(places, folder+path)
		}
	}

	switch system {
	case "darwin":
		apps := []string{"/Chromium.app/Contents/MacOS/Chromium", "/Google Chrome.app/Contents/MacOS/Google Chrome"}
		addUnder("/Applications", apps...)
		if home := getenv("HOME"); home != "" {
			addUnder(home+"/Applications", apps...)
		}
	case "windows":
		places = append(places, "chrome")
		for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			addUnder(getenv(variable), `\Chromium\Application\chrome.exe`, `\Google\Chrome\Application\chrome.exe`)
		}
	}
	return places
}
