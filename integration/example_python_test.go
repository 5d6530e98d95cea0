//go:build integration

package integration

import (
	"strings"
	"testing"
)

// pythonExample works in a copy of the Flask service, which is built with BuildKit.
func (p *project) pythonExample() *project {
	p.example("bookmarks")
	// The binary's home has moved to the example's folder.
	p.addBuildx()
	return p
}

// replaceIn edits a file, which must hold the old text.
func (p *project) replaceIn(name, old, replacement string) {
	p.Helper()
	content := p.read(name)
	if !strings.Contains(content, old) {
		p.Fatalf("%s lacks %q", name, old)
	}
	p.write(name, strings.Replace(content, old, replacement, 1))
}

func TestThePythonExample(t *testing.T) {
	p := newProject(t).pythonExample().withPrintedRole()
	// pip's output has the word "warnings", which lacksRight would match.
	p.run(0, "run", forThisMachine).says(`\[api\] 30 passed in`).never("warning: |forbidden|may not|not checked")
	p.wantApplication()

	p.replaceIn("bookmarks/app.py", "store.count_visit(name)", "pass")
	p.run(1, "run", forThisMachine).says(`\[api\] FAILED \S+::test_visits_are_counted`, `\[api\] 1 failed, 29 passed in`)
	p.wantApplication()
}
