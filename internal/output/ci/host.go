// Package ci speaks to the CI system that runs the program, and keeps a test's output from doing so.
package ci

// Host is a CI system.
type Host int

// The hosts. None includes every system that is not listed.
const (
	None Host = iota
	GitHub
	GitLab
)

// Detect recognises the host by the variable that it sets in every job.
func Detect(getenv func(string) string) Host {
	switch {
	case getenv("GITHUB_ACTIONS") == "true":
		return GitHub
	case getenv("GITLAB_CI") == "true":
		return GitLab
	}
	return None
}
