// Package archive unpacks tar streams that come from containers, and so cannot be trusted.
package archive

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/docker/go-units"

	"github.com/verify/verify/internal/sys/patience"
)

const (
	// DefaultLimit is how many bytes are unpacked unless the caller says otherwise.
	DefaultLimit = 1 << 30
	// FailedSuffix ends the folder of a pod that did not succeed, in a Job that may have others.
	FailedSuffix = "-failed"
	maxEntries   = 100_000
	// trailerSize is that of the zeros which end an archive.
	trailerSize = 1024
)

// CopyContext lets outputs be copied after the run has been stopped, or has run out of time.
func CopyContext(run context.Context) (context.Context, context.CancelFunc) {
	return patience.Outliving(run, 10*time.Second, 5*time.Minute)
}

// ErrRefused marks the errors that lie in an archive or on this machine, which a second copy would not mend.
var ErrRefused = errors.New("refused")

type refusal struct{ error }

func (refusal) Is(target error) bool { return target == ErrRefused }

// Unpacker writes folders and regular files, and nothing outside Dir. Its limits cover all of its archives.
type Unpacker struct {
	Dir   string
	Limit int64
	// Skipped names the symbolic links and devices. A link could lead whoever uploads Dir to any file of this machine.
	Skipped []string

	size    int64
	entries int
}

// Unpack writes the archive's entries under the slash-separated path below. What came before an error stays.
func (u *Unpacker) Unpack(stream io.Reader, below string) error {
	root, err := os.OpenRoot(u.Dir)
	if err != nil {
		return refusal{err}
	}
	defer func() { _ = root.Close() }()
	counted := &counter{Reader: stream}
	for entries := tar.NewReader(counted); ; {
		before := counted.read
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF) && counted.read-before >= trailerSize:
			return nil
		case errors.Is(err, io.EOF):
			return io.ErrUnexpectedEOF
		case err != nil:
			return err
		}
		if err := u.write(root, below, header, entries); counted.err != nil && err != nil {
			return err
		} else if err != nil {
			return refusal{err}
		}
	}
}

func (u *Unpacker) write(root *os.Root, below string, header *tar.Header, content io.Reader) error {
	name, err := localName(below, header.Name)
	if err != nil {
		return err
	}
	u.entries++
	if u.entries > maxEntries {
		return fmt.Errorf("they hold more than %d files and folders", maxEntries)
	}
	if header.Typeflag == tar.TypeDir {
		return root.MkdirAll(name, 0o755)
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	switch header.Typeflag {
	case tar.TypeReg, tar.TypeGNUSparse:
		return u.writeFile(root, name, header, content)
	case tar.TypeLink:
		return u.copyFile(root, name, below, header)
	}
	u.Skipped = append(u.Skipped, filepath.ToSlash(name))
	return nil
}

func localName(below, name string) (string, error) {
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return "", fmt.Errorf("the path %q leads outside its folder", name)
	}
	return filepath.FromSlash(path.Join(".", below, name)), nil
}

// copyFile stands in for a hard link, and counts towards the limit as a link would not.
func (u *Unpacker) copyFile(root *os.Root, name, below string, header *tar.Header) error {
	original, err := localName(below, header.Linkname)
	if err != nil {
		return err
	}
	file, err := root.Open(original)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil || original == name {
		return err
	}
	header.Size = info.Size()
	return u.writeFile(root, name, header, file)
}

func (u *Unpacker) writeFile(root *os.Root, name string, header *tar.Header, content io.Reader) error {
	if header.Size > u.Limit-u.size {
		return fmt.Errorf("with %s they pass the limit of %s; raise --outputs-limit", filepath.ToSlash(name), units.BytesSize(float64(u.Limit)))
	}
	u.size += header.Size
	mode := os.FileMode(0o644)
	if header.Mode&0o100 != 0 {
		mode = 0o755
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, content, header.Size)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = root.Remove(name) // a part must not pass for the whole
	}
	return err
}

// Warning describes what was skipped. It is empty if nothing was.
func (u *Unpacker) Warning() string {
	if len(u.Skipped) == 0 {
		return ""
	}
	return fmt.Sprintf("links and devices are left out of the outputs: %d, such as /%s", len(u.Skipped), u.Skipped[0])
}

// counter also remembers whether the stream itself has ended or broken.
type counter struct {
	io.Reader
	read int64
	err  error
}

func (c *counter) Read(buffer []byte) (n int, err error) {
	n, c.err = c.Reader.Read(buffer)
	c.read += int64(n)
	return n, c.err
}
