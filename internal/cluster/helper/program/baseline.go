//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// stamp changes when a file is written, or given another mode or owner. A folder's says nothing of its content.
type stamp struct {
	Mode    fs.FileMode
	UID     int    `json:",omitempty"`
	GID     int    `json:",omitempty"`
	Size    int64  `json:",omitempty"`
	Written int64  `json:",omitempty"`
	Link    string `json:",omitempty"`
}

func stampAt(path string) (stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}, err
	}
	found := stamp{Mode: info.Mode(), UID: ownerOf(info).uid, GID: ownerOf(info).gid}
	switch {
	case info.Mode().IsRegular():
		found.Size, found.Written = info.Size(), info.ModTime().UnixNano()
	case info.Mode()&fs.ModeSymlink != 0:
		found.Link, err = os.Readlink(path)
	}
	return found, err
}

func (d disk) stampOf(path string) (stamp, error) { return stampAt(d.place(path)) }

// loadBaseline takes it at the pod's first start, since its volumes outlast a restart of the container.
func (d disk) loadBaseline() (map[string]stamp, error) {
	file, baseline := d.config.State()+"/baseline.json", map[string]stamp{}
	if text, err := os.ReadFile(file); err == nil {
		return baseline, json.Unmarshal(text, &baseline)
	}
	err := d.walk(func(path string, now stamp) error {
		baseline[path] = now
		return nil
	})
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(baseline)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(file+".new", text, 0o600); err != nil {
		return nil, err
	}
	return baseline, os.Rename(file+".new", file)
}

// lookedAfter lists the folders in which a restart leaves nothing of the old process.
func (d disk) lookedAfter() []string {
	folders := slices.Concat(d.config.Roots, d.config.Scratch)
	for _, temporary := range []string{"/tmp", "/var/tmp", "/run"} {
		// A volume there may be meant to last.
		if !slices.ContainsFunc(d.mountPoints, func(mount string) bool { return wire.IsWithin(temporary, mount) }) {
			folders = append(folders, temporary)
		}
	}
	return folders
}

// walk visits all in those folders, but stays out of the volumes that are mounted below them.
func (d disk) walk(visit func(path string, now stamp) error) error {
	folders := d.lookedAfter()
	for _, folder := range folders {
		top := d.place(folder)
		err := filepath.WalkDir(top, func(place string, entry fs.DirEntry, err error) error {
			if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
				return nil
			}
			if err != nil {
				return err
			}
			path := folder + strings.TrimPrefix(place, top)
			if path != folder && (slices.Contains(d.mountPoints, path) || slices.Contains(folders, path)) {
				return skip(entry)
			}
			now, err := stampAt(place)
			if err != nil {
				return skip(entry)
			}
			return visit(path, now)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// readMountPoints leaves out the root. It also finds the volumes that admission or the runtime has added.
func readMountPoints() []string {
	table, _ := os.ReadFile("/proc/self/mountinfo") // every container has it
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	var points []string
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); len(fields) > 4 && fields[4] != "/" {
			points = append(points, unescape.Replace(fields[4]))
		}
	}
	return points
}
