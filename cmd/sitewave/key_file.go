package main

// This file reads and writes the files of signing keys.

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/webbotauth"
)

// maxKeyBytes is far more than any key's file has. It bounds the harm of naming the wrong file.
const maxKeyBytes = 64 << 10

// readKey reads the file that --sign-key names. It reads it once, so a pipe from a secret store will do.
func (a *app) readKey(path string) (ed25519.PrivateKey, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, keyFileError("--sign-key", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxKeyBytes))
	if err != nil {
		return nil, badinput.Errorf("--sign-key: %w", err)
	}

	key, err := webbotauth.ParseKey(data)
	if err != nil {
		return nil, badinput.Errorf(`cannot sign with %s: %w; "sitewave key new" makes a key`, path, err)
	}
	if isReadableByAll(file) {
		a.warn(fmt.Sprintf(`every user of this machine can read the key in %s; "chmod 600" keeps it to you`, path))
	}
	return key, nil
}

// keyFileError reports a fault with the file that a flag names. It leaves out a name that may be a key, given by mistake.
func keyFileError(flag string, err error) error {
	if opening, ok := errors.AsType[*fs.PathError](err); ok && mayBeKey(opening.Path) {
		return badinput.Errorf("%s: %w; give the name of a key's file, not the key itself", flag, opening.Err)
	}
	return badinput.Errorf("%s: %w", flag, err)
}

// mayBeKey reports whether a text may be a PEM file or a JWK, or a key in base64 or hexadecimal, which has no dot.
func mayBeKey(text string) bool {
	const shortestKey = 43 // characters of base64
	isEncoded := len(text) >= shortestKey && !strings.Contains(text, ".")
	return isEncoded || strings.Contains(text, "PRIVATE KEY") || strings.Contains(text, `"d"`)
}

// isReadableByAll is false on Windows, where a file's mode does not say who may read it.
func isReadableByAll(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular() && info.Mode().Perm()&0o004 != 0 && runtime.GOOS != "windows"
}

// writeNewKey writes a key to a file that does not yet exist, and that only its owner can read.
func writeNewKey(path string, key ed25519.PrivateKey) error {
	data, err := webbotauth.EncodeKey(key)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return badinput.Errorf("%s exists, and a key is never written over anything; choose another --out", path)
	}
	if err != nil {
		return badinput.Errorf("--out: %w", err)
	}

	_, err = file.Write(data)
	err = errors.Join(err, file.Sync(), file.Close())
	if err != nil {
		_ = os.Remove(path) // part of a key would only block the next try
	}
	return err
}
