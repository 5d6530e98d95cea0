package console

import (
	"time"

	"github.com/verify/verify/internal/output/ci"
	"github.com/verify/verify/pkg/result"
)

const runSection = "verify_run"

// openSection is false, having printed nothing, outside GitLab.
func (c *Console) openSection(id, title string) bool {
	if c.host == ci.GitLab {
		c.toSummary(ci.SectionStart(id, cleanLine(title), false, time.Now()))
	}
	return c.host == ci.GitLab
}

func (c *Console) closeSection(id string) {
	if c.host == ci.GitLab {
		c.toSummary(ci.SectionEnd(id, time.Now()))
	}
}

func (c *Console) tellGitHub(run result.Run, stopped bool) {
	if c.host != ci.GitHub {
		return
	}
	c.toSummary(ci.Annotations(run, c.options.Getenv("GITHUB_WORKSPACE")))
	if path := c.options.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if run.Outcome() == result.Passed && !stopped {
			c.retractPass = ci.PrepareRetraction(path, run)
		}
		if err := ci.AppendSummary(path, run, stopped); err != nil {
			c.note(result.Event{}, "warning: "+err.Error())
		}
	}
}

// RetractPass is for a command that fails after its summary, as when that cannot be printed. GitHub's step summary then says "stopped".
func (c *Console) RetractPass() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.retractPass != nil {
		c.retractPass()
	}
}
