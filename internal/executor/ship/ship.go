// Package ship reads the local files that a test has put into its container.
package ship

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"github.com/verify/verify/internal/sys/links"
	"github.com/verify/verify/pkg/k8sjob"
)

// A cluster keeps the files in its database, and lists each in the pod.
const (
	maxTotal = 8 << 20
	maxFiles = 2000
)

// Reader reads one test's files, within the limits. Its zero value is ready.
type Reader struct {
	total int64
	count int
}

// Read reads the file or folder at source. It follows links, and leaves out .git.
func (r *Reader) Read(source, target string) (k8sjob.Shipment, error) {
	shipment := k8sjob.Shipment{Target: path.Clean(target)}
	err := r.add(&shipment, source, ".", &links.Guard{})
	return shipment, err
}

func (r *Reader) add(shipment *k8sjob.Shipment, source, name string, guard *links.Guard) error {
	info, err := os.Stat(source)
	switch {
	case os.IsNotExist(err) && name != ".":
		return nil // a dangling link, such as an editor's lock
	case os.IsNotExist(err):
		return fmt.Errorf("there is no file or folder %s", source)
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return r.addFile(shipment, source, name, info)
	case !info.IsDir():
		return fmt.Errorf("%s is neither a file nor a folder", source)
	}
	if err := guard.Enter(source); err != nil {
		return err
	}
	entries, err := os.ReadDir(source)
	for _, entry := range entries {
		if err == nil && entry.Name() != ".git" {
			err = r.add(shipment, filepath.Join(source, entry.Name()), path.Join(name, entry.Name()), guard)
		}
	}
	return err
}

func (r *Reader) addFile(shipment *k8sjob.Shipment, source, name string, info os.FileInfo) error {
	const advice = "list fewer files, or build them into an image"
	switch r.total, r.count = r.total+info.Size(), r.count+1; {
	case info.Size() > k8sjob.MaxFileSize:
		return fmt.Errorf("%s has %d bytes, and the limit for one of a test's files is 1 MiB; %s", source, info.Size(), advice)
	case r.total > maxTotal:
		return fmt.Errorf("with %s, the test's files pass the limit of 8 MiB; %s", source, advice)
	case r.count > maxFiles:
		return fmt.Errorf("with %s, the test's files pass the limit of %d files; %s", source, maxFiles, advice)
	}
	data, err := os.ReadFile(source)
	shipment.Files = append(shipment.Files, k8sjob.File{Path: name, Data: data, Executable: isExecutable(info, data)})
	return err
}

// isExecutable goes by the first line on Windows, which has no such bit.
func isExecutable(info os.FileInfo, data []byte) bool {
	return info.Mode()&0o100 != 0 || runtime.GOOS == "windows" && bytes.HasPrefix(data, []byte("#!"))
}
