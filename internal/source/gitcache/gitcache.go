// Package gitcache keeps checkouts of git repositories, through the git command
// so that the user's credentials and settings apply.
//
// A checkout is named by its commit and never changes, so runs can share the cache.
package gitcache

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// format names the layout: REPOSITORY/COMMIT is a checkout, and REPOSITORY/ref-HASH holds a commit's id.
const format = "git-v1"

// Cache is a folder of checkouts.
type Cache struct {
	// Dir defaults to a folder in the user's cache.
	Dir string
}

func hash(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func (c Cache) paths(repo, ref string) (home, pointer string, err error) {
	if c.Dir == "" {
		if c.Dir, err = os.UserCacheDir(); err != nil {
			return "", "", fmt.Errorf("there is no cache folder for git repositories; pass --remote-cache-dir: %w", err)
		}
		c.Dir = filepath.Join(c.Dir, "verify")
	}
	// A local repository's relative path means something else in each working directory.
	if _, err := os.Stat(repo); err == nil {
		repo, _ = filepath.Abs(repo)
	}
	home = filepath.Join(c.Dir, format, hash(repo))
	return home, filepath.Join(home, "ref-"+hash(ref)), nil
}

// Find returns the checkout that the ref gave when it was last fetched.
func (c Cache) Find(repo, ref string) (dir string, found bool) {
	home, pointer, err := c.paths(repo, ref)
	commit, readErr := os.ReadFile(pointer)
	if err != nil || readErr != nil || len(commit) == 0 {
		return "", false
	}
	dir = filepath.Join(home, string(commit))
	_, err = os.Stat(dir)
	return dir, err == nil
}

// Fetch returns a checkout of what the ref is now. An empty ref is the default branch.
func (c Cache) Fetch(ctx context.Context, repo, ref string) (string, error) {
	if repo == "" || strings.HasPrefix(repo, "-") || strings.HasPrefix(ref, "-") {
		return "", fmt.Errorf("%q at %q is not a git repository and ref", repo, ref)
	}
	home, pointer, err := c.paths(repo, ref)
	if err == nil {
		err = os.MkdirAll(home, 0o750)
	}
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(home, "fetch-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	work := filepath.Join(scratch, "work")
	commit, err := checkOut(ctx, work, repo, cmp.Or(ref, "HEAD"))
	if err != nil {
		return "", err
	}
	dir := filepath.Join(home, commit)
	if err := os.Rename(work, dir); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(scratch, "ref"), []byte(commit), 0o600); err != nil {
		return "", err
	}
	return dir, os.Rename(filepath.Join(scratch, "ref"), pointer)
}

func checkOut(ctx context.Context, dir, repo, ref string) (commit string, err error) {
	git := func(args ...string) (string, error) {
		cmd := exec.CommandContext(ctx, "git", append([]string{"--git-dir", filepath.Join(dir, ".git"), "--work-tree", dir}, args...)...)
		// In a git hook, these would point at the user's own repository.
		cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
			return strings.HasPrefix(variable, "GIT_INDEX_FILE=") || strings.HasPrefix(variable, "GIT_OBJECT_DIRECTORY=")
		})
		// Asked to end, git takes its helpers with it. One that stays must not keep us waiting for its output.
		cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
		cmd.WaitDelay = 2 * time.Second
		out, err := cmd.Output()
		if errors.Is(err, exec.ErrWaitDelay) {
			err = nil // git itself has succeeded
		}
		if failure, ok := errors.AsType[*exec.ExitError](err); ok {
			err = errors.New(strings.Join(strings.Fields(string(failure.Stderr)), " "))
		}
		if err != nil {
			return "", fmt.Errorf("git %s: %w", args[0], err)
		}
		return strings.TrimSpace(string(out)), nil
	}
	if err := os.Mkdir(dir, 0o750); err != nil {
		return "", err
	}
	if _, err := git("init", "--quiet"); err != nil {
		return "", err
	}
	target := "FETCH_HEAD"
	if _, err := git("fetch", "--quiet", "--depth=1", repo, ref); err != nil {
		if strings.Trim(ref, "0123456789abcdef") != "" {
			return "", err
		}
		// A short commit id can be found only in the whole history.
		if _, err := git("fetch", "--quiet", "--tags", repo, "+refs/heads/*:refs/remotes/origin/*"); err != nil {
			return "", err
		}
		target = ref
	}
	if _, err := git("checkout", "--quiet", "--detach", target); err != nil {
		return "", err
	}
	return git("rev-parse", "HEAD")
}
