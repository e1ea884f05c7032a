package datasets

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/document"
)

// requiredFiles are those that every release has, besides its rubrics and SHA256SUMS.
var requiredFiles = []string{
	sitesFile, findingsFile, scoresFile, botsFile, releaseFile, summaryFile, lockFile,
	readmeFile, changelogFile, licenceFile, citationFile, packageFile, croissantFile, zenodoFile,
}

var sumLinePattern = regexp.MustCompile(`^([0-9a-fA-F]{64}) [ *](.+)$`)

// checkSums compares the files with SHA256SUMS, and keeps their true digests in v.files.
func (v *verifier) checkSums(ctx context.Context) error {
	text, err := v.dataset.readText(sumsFile)
	if err != nil {
		return err
	}

	listed := map[string]bool{sumsFile: true}
	for i, line := range strings.Split(strings.TrimSpace(text), "\n") {
		if err := ctx.Err(); err != nil {
			return err
		}
		match := sumLinePattern.FindStringSubmatch(line)
		if match == nil {
			v.addf(sumsFile, "line %d is not a checksum and a name", i+1)
			continue
		}
		name := path.Clean(match[2])
		listed[name] = true
		v.checkSum(name, strings.ToLower(match[1]))
	}
	v.result.Files = len(v.files)

	for _, name := range requiredFiles {
		if !listed[name] {
			v.addf(sumsFile, "it has no checksum for %s", name)
		}
	}

	present, err := v.dataset.fileNames()
	if err != nil {
		return err
	}
	unlisted := slices.DeleteFunc(present, func(name string) bool { return listed[name] })
	if len(unlisted) > 0 {
		v.note("%s lists no checksum for %s here, such as %s", sumsFile, document.Count(len(unlisted), "file"), unlisted[0])
	}
	return nil
}

func (v *verifier) checkSum(name, published string) {
	found, err := v.dataset.digest(name)
	if err != nil {
		v.addf(name, "it is missing, or cannot be read")
		return
	}
	v.files[name] = found
	if found.sha256 != published {
		v.add(Difference{File: name, What: "checksum", Published: published, Found: found.sha256})
	}
}

// checkDescribedSums compares the checksums that the descriptors give with the files.
func (v *verifier) checkDescribedSums() error {
	var described dataPackage
	if err := v.dataset.readJSON(packageFile, &described); err != nil {
		return err
	}
	var distributed struct{ Distribution []croissantFileObject }
	if err := v.dataset.readJSON(croissantFile, &distributed); err != nil {
		return err
	}

	for _, table := range described.Resources {
		v.checkDescribedSum(packageFile, table.Path, strings.TrimPrefix(table.Hash, hashPrefix))
	}
	for _, file := range distributed.Distribution {
		v.checkDescribedSum(croissantFile, file.ContentURL, file.SHA256)
	}
	return nil
}

func (v *verifier) checkDescribedSum(descriptor, name, published string) {
	alreadyReported := v.differences[name] > 0
	if found := v.files[name].sha256; found != published && !alreadyReported {
		v.add(Difference{File: descriptor, What: "checksum of " + name, Published: published, Found: found})
	}
}
