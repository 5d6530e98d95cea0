// Package filesum names a file by its content. It is compiled into the helper, which has to agree with the builds on that name.
package filesum

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
)

// Of is the SHA-256 of a file, in hexadecimal.
func Of(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}
