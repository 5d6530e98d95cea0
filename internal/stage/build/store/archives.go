package store

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// archiveLifetime is long enough for another run to load an archive that it has just written.
const archiveLifetime = 10 * time.Minute

// Archives keeps the images of one artifact in files, as `docker save` writes them.
type Archives struct {
	// Prefix begins the path of each.
	Prefix string
}

// Path is that of the image with that id.
func (a Archives) Path(id string) string { return a.Prefix + hexOf(id) + ".tar" }

// Save writes the image under its pinned name in place of older ones, and returns its id.
func (a Archives) Save(image v1.Image, as Name) (id string, err error) {
	hash, err := image.ConfigName()
	if err != nil {
		return "", err
	}
	id = hash.String()
	tag, err := name.NewTag(as.Pinned(id))
	if err != nil {
		return "", err
	}
	a.removeOld()

	target := a.Path(id)
	file, err := os.CreateTemp(filepath.Dir(target), filepath.Base(target))
	if err != nil {
		return "", err
	}
	writeErr := tarball.Write(tag, image, file)
	if err := errors.Join(writeErr, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return id, os.Rename(file.Name(), target)
}

func (a Archives) removeOld() {
	files, _ := filepath.Glob(a.Prefix + "*")
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && time.Since(info.ModTime()) > archiveLifetime {
			_ = os.Remove(file)
		}
	}
}
