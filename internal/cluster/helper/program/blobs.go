//go:build linux

package main

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

func blobFolder(config wire.Config) string { return config.State() + "/blobs" }

func blobPath(config wire.Config, sum string) string {
	return filepath.Join(blobFolder(config), filepath.Base(sum))
}

// receiveBlobs keeps them in files, since the helper's memory counts against the container's limit.
// One that is not what its sum says is dropped, and the update then reports it as missing.
func receiveBlobs(config wire.Config, blobs []wire.Blob, stream io.Reader) error {
	for _, blob := range blobs {
		if err := os.MkdirAll(blobFolder(config), 0o700); err != nil {
			return err
		}
		sum, unfinished := sha256.New(), blobPath(config, "unfinished")
		content := &io.LimitedReader{R: stream, N: blob.Size}
		if err := writeFile(unfinished, io.TeeReader(content, sum)); err != nil || content.N > 0 {
			return errors.Join(err, io.ErrUnexpectedEOF)
		}
		if hex.EncodeToString(sum.Sum(nil)) != blob.Sum {
			continue
		}
		if err := os.Rename(unfinished, blobPath(config, blob.Sum)); err != nil {
			return err
		}
	}
	return nil
}

func dropBlobs(config wire.Config) {
	_ = os.RemoveAll(blobFolder(config)) // they would only take room
}
