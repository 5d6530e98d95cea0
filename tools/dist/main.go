// Command dist builds the release archives and their checksums. It runs in the repository's root.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/verify/verify/internal/cluster/helper"
)

const allPlatforms = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"

func main() {
	out := flag.String("out", "dist", "the folder to write to")
	version := flag.String("version", "", "the version (default what git describes)")
	platforms := flag.String("platforms", allPlatforms, "the platforms, separated by spaces")
	flag.Parse()
	if err := buildAll(*out, *version, strings.Fields(*platforms)); err != nil {
		log.Fatal(err)
	}
}

// release has the commit's time in place of the clock's, so that the same commit gives the same archives.
type release struct {
	version, commit string
	time            time.Time
	// helpers are in every archive, since any machine may work with any cluster.
	helpers []member
}

func git(args ...string) (string, error) {
	out, err := exec.CommandContext(context.Background(), "git", args...).Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

func buildAll(out, version string, platforms []string) error {
	described, describeErr := git("describe", "--tags", "--always", "--dirty")
	commit, commitErr := git("rev-parse", "HEAD")
	date, dateErr := git("log", "-1", "--format=%cI")
	at, timeErr := time.Parse(time.RFC3339, date)
	if err := cmp.Or(describeErr, commitErr, dateErr, timeErr, os.MkdirAll(out, 0o750)); err != nil {
		return err
	}
	r := release{version: cmp.Or(version, described), commit: commit, time: at.UTC()}
	for _, architecture := range helper.Architectures {
		packed, err := helper.Compile(context.Background(), architecture)
		if err != nil {
			return err
		}
		r.helpers = append(r.helpers, member{helper.FileName(architecture), 0o644, packed})
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		name, archive, err := r.build(platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		if err := publish(filepath.Join(out, name), archive); err != nil {
			return err
		}
	}
	return publish(filepath.Join(out, "verify_"+r.version+"_checksums.txt"), sums.Bytes())
}

func publish(path string, content []byte) error {
	fmt.Println(path)
	return os.WriteFile(path, content, 0o644) //nolint:gosec // it is for everyone
}

func (r release) build(platform string) (name string, archive []byte, err error) {
	system, arch, _ := strings.Cut(platform, "/")
	scratch, err := os.MkdirTemp("", "verify-dist-")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	program, pack, suffix := "verify", r.tarball, ".tar.gz"
	if system == "windows" {
		program, pack, suffix = "verify.exe", r.zipFile, ".zip"
	}
	flags := fmt.Sprintf("-s -w -X 'github.com/verify/verify/internal/sys/version.stamp=%s %s'", r.version, r.commit)
	build := exec.CommandContext(context.Background(), "go", "build", "-trimpath", "-buildvcs=false", "-ldflags", flags, "-o", filepath.Join(scratch, program), "./cmd/verify")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	var members []member
	for i, path := range []string{filepath.Join(scratch, program), "README.md", "LICENSE"} {
		content, err := os.ReadFile(path)
		if err != nil {
			return "", nil, err
		}
		members = append(members, member{filepath.Base(path), map[bool]os.FileMode{true: 0o755, false: 0o644}[i == 0], content})
	}
	var packed bytes.Buffer
	err = pack(&packed, append(members, r.helpers...))
	return fmt.Sprintf("verify_%s_%s_%s%s", r.version, system, arch, suffix), packed.Bytes(), err
}

type member struct {
	name    string
	mode    os.FileMode
	content []byte
}

func (r release) tarball(out io.Writer, members []member) error {
	compressed := gzip.NewWriter(out)
	w := tar.NewWriter(compressed)
	for _, m := range members {
		if err := w.WriteHeader(&tar.Header{Name: m.name, Mode: int64(m.mode), Size: int64(len(m.content)), ModTime: r.time}); err != nil {
			return err
		}
		_, _ = w.Write(m.content) // Close reports it
	}
	return errors.Join(w.Close(), compressed.Close())
}

func (r release) zipFile(out io.Writer, members []member) error {
	w := zip.NewWriter(out)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: r.time}
		header.SetMode(m.mode)
		file, err := w.CreateHeader(header)
		if err == nil {
			_, err = file.Write(m.content)
		}
		if err != nil {
			return err
		}
	}
	return w.Close()
}
