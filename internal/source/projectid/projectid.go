// Package projectid tells one project from another, so that a command removes only what its own project has deployed.
package projectid

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// FolderOf is the folder of the project with that config. A config outside the working directory may serve
// many projects, since its paths start from there, and so the working directory is the project then.
func FolderOf(configFile string) string {
	folder, err := filepath.Rel(canonical("."), canonical(filepath.Dir(configFile)))
	if err != nil || !filepath.IsLocal(folder) {
		return "."
	}
	return folder
}

// Of names the project in that folder. In a git repository it comes from the remote and the folder's
// path within the repository, so every checkout has the same. Elsewhere it comes from the folder's absolute path.
//
// It reads git's files itself, because a CI job may have a checkout but no git.
func Of(folder string) string {
	folder = canonical(folder)
	name := folder
	if top, gitDir := findRepository(folder); gitDir != "" {
		within, _ := filepath.Rel(top, folder) // top is above it
		name = repositoryName(gitDir) + "\n" + filepath.ToSlash(within)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(name)))
}

// PathFrom names a file as every checkout of the project in that folder does.
func PathFrom(folder, file string) string {
	path, err := filepath.Rel(canonical(folder), canonical(file))
	if err != nil {
		return file
	}
	return filepath.ToSlash(path)
}

// canonical resolves as much of a path as it can.
func canonical(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

// findRepository returns the top of the checkout that holds the folder, and git's own folder. Both are empty outside one.
func findRepository(folder string) (top, gitDir string) {
	for top = folder; ; top = filepath.Dir(top) {
		gitDir = gitDirOf(top)
		if gitDir != "" {
			return top, gitDir
		}
		if top == filepath.Dir(top) {
			return "", ""
		}
	}
}

// gitDirOf is the folder with the git config of the checkout at top, or empty.
func gitDirOf(top string) string {
	dir := filepath.Join(top, ".git")
	if _, err := os.Stat(dir); err != nil {
		return ""
	}
	// A submodule's or a worktree's .git is a file that points elsewhere.
	if pointer, err := os.ReadFile(dir); err == nil {
		dir = from(top, strings.TrimPrefix(string(pointer), "gitdir:"))
	}
	if pointer, err := os.ReadFile(filepath.Join(dir, "commondir")); err == nil {
		dir = from(dir, string(pointer))
	}
	return canonical(dir)
}

func from(base, path string) string {
	path = strings.TrimSpace(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// repositoryName is the remote's address. A clone of a folder is named as that folder is, and a repository without a remote by its path.
func repositoryName(gitDir string) string {
	const mostClones = 10 // two clones may name each other
	for range mostClones {
		remote := remoteOf(gitDir)
		if remote == "" {
			break
		}
		if address := networkAddress(remote); address != "" {
			return address
		}
		source := from(filepath.Dir(gitDir), strings.TrimPrefix(remote, "file://"))
		gitDir = cmp.Or(gitDirOf(source), canonical(source))
	}
	return gitDir
}

var (
	remoteSection = regexp.MustCompile(`^\[remote\s+"(.*)"\]`)
	urlSetting    = regexp.MustCompile(`(?i)^url\s*=\s*"?([^"]*)`)
	// scpAddress is the short form for SSH, as in git@example.com:team/shop. One letter before the colon is a drive.
	scpAddress = regexp.MustCompile(`^(?:[^@/]+@)?([^:/]{2,}):(.*)$`)
)

// remoteOf is the URL of origin, or else of the first remote. It is empty if there is none.
func remoteOf(gitDir string) string {
	config, _ := os.ReadFile(filepath.Join(gitDir, "config")) // without one, there is no remote
	var first, remote string
	for line := range strings.Lines(string(config)) {
		line = strings.TrimSpace(line)
		if section := remoteSection.FindStringSubmatch(line); section != nil {
			remote = section[1]
		} else if strings.HasPrefix(line, "[") {
			remote = ""
		}
		setting := urlSetting.FindStringSubmatch(line)
		switch {
		case setting == nil || remote == "":
		case remote == "origin":
			return setting[1]
		default:
			first = cmp.Or(first, setting[1])
		}
	}
	return first
}

// networkAddress is a remote's host and path, without the protocol, port and credentials that differ between checkouts.
// It is empty for a folder.
func networkAddress(remote string) string {
	var host, path string
	if strings.Contains(remote, "://") {
		if parsed, err := url.Parse(remote); err == nil {
			host, path = parsed.Hostname(), parsed.Path
		}
	} else if parts := scpAddress.FindStringSubmatch(remote); parts != nil {
		host, path = parts[1], parts[2]
	}
	if host == "" {
		return ""
	}
	return strings.ToLower(host + "/" + strings.TrimSuffix(strings.Trim(path, "/"), ".git"))
}
