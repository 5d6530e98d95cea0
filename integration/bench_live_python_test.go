//go:build integration

package integration

import (
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"
)

const (
	pythonAppFile  = "bookmarks/app.py"
	pythonTestFile = "tests/test_editions.py"
)

const pythonEditionRoute = `

@app.get("/edition")
def edition():
    return {"edition": %d}
`

const pythonEditionTest = `def test_the_editions_are_printed(call, capsys):
    reply = call("GET", "/edition")
    assert reply.status == 200
    with capsys.disabled():
        print(f"\neditions: app {reply.json['edition']}, tests %d.")
`

func pythonApp(edition int) string {
	return string(must(os.ReadFile("../examples/bookmarks/"+pythonAppFile))) + fmt.Sprintf(pythonEditionRoute, edition)
}

// numberedPythonExample has one more route and one more test, which tell the editions.
func numberedPythonExample(b *testing.B) *project {
	p := newSerialProject(b).pythonExample()
	p.write(pythonAppFile, pythonApp(0))
	p.write(pythonTestFile, fmt.Sprintf(pythonEditionTest, 0))
	return p
}

func startPythonContenders(b *testing.B) (loops []*liveLoop) {
	for _, contender := range []struct {
		name  string
		start func(p *project, name string) *liveLoop
	}{
		{"floor", liveFloor},
		{"tilt", liveTilt},
		{"dev", func(p *project, name string) *liveLoop { return liveDev(p, name) }},
		{"slow-api", func(p *project, name string) *liveLoop {
			p.throughRelay(50 * time.Millisecond)
			return liveDev(p, name)
		}},
		{"rebuild", func(p *project, name string) *liveLoop { return liveDev(p, name, "--sync=false") }},
	} {
		if isLeftOut(contender.name) {
			continue
		}
		loop := contender.start(numberedPythonExample(b), contender.name)
		loop.pause()
		loops = append(loops, loop)
	}
	return loops
}

func (l *liveLoop) editPythonApp() time.Duration {
	l.editions.app++
	return l.timePass(pythonAppFile, pythonApp(l.editions.app))
}

func (l *liveLoop) editPythonTest() time.Duration {
	l.editions.tests++
	return l.timePass(pythonTestFile, fmt.Sprintf(pythonEditionTest, l.editions.tests))
}

// breakPythonApp returns the time until Python's complaint about the new line is shown. It then mends the application.
func (l *liveLoop) breakPythonApp() time.Duration {
	offset := l.out.size()
	name := fmt.Sprint("broken_after_edition_", l.editions.app)
	shown := regexp.MustCompile(`(?s)def ` + name + `\(:.*SyntaxError`)
	took, _ := l.timeSave(pythonAppFile, pythonApp(l.editions.app)+"\n\ndef "+name+"(:\n", shown)
	if text := l.awaitOutput(offset, l.ending); l.pass.MatchString(l.ending.FindString(text)) {
		l.Fatalf("%s has passed with a syntax error:\n%s", l.name, text)
	}
	coolDownBriefly()
	l.editPythonApp()
	return took
}

// BenchmarkLivePython times the loops from save to verdict, on the Flask example.
func BenchmarkLivePython(b *testing.B) {
	loops := startPythonContenders(b)
	var times liveTimes
	for _, edit := range []struct {
		name string
		time func(*liveLoop) time.Duration
	}{
		{"app", (*liveLoop).editPythonApp},
		{"test", (*liveLoop).editPythonTest},
		// This comes last, because the kubelet's back-off after a crash could reach into the other edits.
		{"syntax-error", (*liveLoop).breakPythonApp},
	} {
		for range *benchEdits {
			for _, loop := range loops {
				// The slow API has a target for a synced round only.
				if loop.name != "slow-api" || edit.name == "app" {
					times.add(edit.name, loop.name, edit.time(loop))
				}
			}
		}
	}
	times.report(b)
	times.reportTarget(b, "app/dev", "app/floor", 200*time.Millisecond)
	times.reportTarget(b, "test/dev", "test/floor", 100*time.Millisecond)
	times.reportTarget(b, "app/slow-api", "app/dev", 300*time.Millisecond)
}
