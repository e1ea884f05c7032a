package datasets

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
)

// digest is a file's checksum and size.
type digest struct {
	sha256 string
	bytes  int64
}

func (d *Dataset) digest(name string) (digest, error) {
	file, err := d.open(name)
	if err != nil {
		return digest{}, err
	}
	defer file.Close()

	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return digest{sha256: hex.EncodeToString(hash.Sum(nil)), bytes: size}, err
}

// inventory is the digests of files, by their paths within a release.
type inventory map[string]digest

func (files inventory) names() []string { return slices.Sorted(maps.Keys(files)) }

// sums returns the text of SHA256SUMS, as sha256sum writes it.
func (files inventory) sums() []byte {
	var text []byte
	for _, name := range files.names() {
		text = fmt.Appendf(text, "%s  %s\n", files[name].sha256, name)
	}
	return text
}

// addNew adds the release's files that the inventory does not have yet.
func (files inventory) addNew(ctx context.Context, d *Dataset) error {
	names, err := d.fileNames()
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, known := files[name]; known {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		files[name], err = d.digest(name)
		if err != nil {
			return err
		}
	}
	return nil
}
