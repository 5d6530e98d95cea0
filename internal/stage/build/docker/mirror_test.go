package docker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/pkg/config"
)

func writeInto(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// mirrorOf stands in for a build of a small context. during is called while that would run.
func mirrorOf(
	t *testing.T, dockerfile, target, rules string, during func(dir string),
) (dir string, m builder.Mirror, files *helper.Files, err error) {
	t.Helper()
	dir = t.TempDir()
	for _, name := range []string{"needs.txt", "main.py", "src/a.py", "src/deep/b.js", "ignored/c.py"} {
		writeInto(t, dir, name, name)
	}
	writeInto(t, dir, ".dockerignore", "ignored\nDockerfile\n.dockerignore")
	writeInto(t, dir, "Dockerfile", strings.ReplaceAll(dockerfile, "; ", "\n"))
	job := builder.Job{Dir: dir}
	if rules != "" {
		job.Artifact.Sync = new(json.RawMessage(rules))
	}
	mirrored, _ := New(job, config.DockerBuild{Target: target}, nil).(builder.Mirrored)
	if m, err = mirrored.Mirror(); err != nil {
		return dir, nil, nil, err
	}
	during(dir)
	files, err = m.Built(helper.Startup{WorkingDir: "/app", Env: []string{"HOME=/home/me"}})
	return dir, m, files, err
}

// describeFiles leaves the folders out.
func describeFiles(files *helper.Files) string {
	var paths []string
	for _, entry := range files.Entries {
		if !entry.Mode.IsDir() {
			paths = append(paths, entry.Path)
		}
	}
	return strings.Join(paths, " ") + " in " + strings.Join(files.Roots, " ")
}

func TestWhereTheSourcesGo(t *testing.T) {
	const installs = "FROM base; WORKDIR /app; COPY needs.txt .; RUN install; "
	for name, c := range map[string]struct{ dockerfile, target, rules, want string }{
		"a folder":          {dockerfile: installs + "COPY src lib", want: "/app/lib/a.py /app/lib/deep/b.js in /app/lib"},
		"all but ignored":   {dockerfile: installs + "COPY . .", want: "/app/main.py /app/needs.txt /app/src/a.py /app/src/deep/b.js in /app"},
		"a glob":            {dockerfile: installs + "COPY *.py src/*.py ./", want: "/app/a.py /app/main.py in /app"},
		"a renamed file":    {dockerfile: installs + "COPY main.py /usr/bin/start", want: "/usr/bin/start in /usr/bin/start"},
		"into the root":     {dockerfile: installs + "COPY src /", want: "/a.py /deep/b.js in /a.py /deep"},
		"a variable":        {dockerfile: installs + "COPY main.py $HOME/", want: "/home/me/main.py in /home/me/main.py"},
		"a later WORKDIR":   {dockerfile: "FROM base; WORKDIR /one; COPY src .; WORKDIR /app", want: "/one/a.py /one/deep/b.js in /one"},
		"an earlier target": {dockerfile: "FROM base AS dev; COPY src/deep .; FROM dev; RUN test", target: "dev", want: "/app/b.js in /app"},
		"inferred":          {dockerfile: "FROM base; COPY . .; RUN x", rules: `{"infer": ["**/*.js"]}`, want: "/app/src/deep/b.js in /app"},
		"a RUN comes last":  {dockerfile: "FROM base; COPY . .; RUN install", want: "copies no file after its last RUN"},
		"an unknown folder": {dockerfile: "FROM base; COPY src .; WORKDIR /app", want: "copies no file after its last RUN"},
		"another stage":     {dockerfile: "FROM base AS one; COPY . .; FROM base; COPY --from=one /app .", want: "copies no file"},
		"an argument":       {dockerfile: "FROM base; ARG HOME; COPY src $HOME", want: "copies no file"},
		"a later ADD":       {dockerfile: "FROM base; COPY src .; ADD main.py deep/", want: "/app/a.py in /app"},
		"one to the root":   {dockerfile: "FROM base; COPY src .; COPY --from=x /a /", want: "copies no file"},
		"an unset variable": {dockerfile: "FROM base; COPY src $OTHER", want: "whose variables are not the image's"},
		"something remote":  {dockerfile: "FROM base; ADD https://example.com/x .; COPY src .", want: "cannot be followed"},
		"manual, less strip": {
			dockerfile: "FROM base; COPY . /src; RUN make", rules: `{"manual": [{"src": "src/*.py", "dest": "lib", "strip": "src/"}]}`,
			want: "/app/lib/a.py in /app/lib",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, files, err := mirrorOf(t, c.dockerfile, c.target, c.rules, func(string) {})
			if err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
			if err == nil && describeFiles(files) != c.want {
				t.Errorf("got %s, want %s", describeFiles(files), c.want)
			}
		})
	}
}

func TestWhichChangesNeedABuild(t *testing.T) {
	const (
		plain = "FROM base; COPY needs.txt .; RUN install; COPY . ."
		early = "FROM base; COPY . .; RUN install"
	)
	for name, c := range map[string]struct{ dockerfile, rules, written, removed, want string }{
		"a source":                  {written: "src/a.py"},
		"a new source":              {written: "src/new/d.py"},
		"a deleted source":          {removed: "src/a.py", want: "/app/src/a.py was deleted"},
		"what a RUN reads":          {written: "needs.txt", want: "needs.txt has changed, and a step"},
		"the Dockerfile":            {written: "Dockerfile", want: "its Dockerfile or .dockerignore"},
		"the ignore file":           {written: ".dockerignore", want: "its Dockerfile or .dockerignore"},
		"what another stage reads":  {dockerfile: "FROM base; COPY src .; RUN make; " + plain, written: "src/a.py", want: "src/a.py has changed"},
		"what a RUN mounts":         {dockerfile: "FROM base; RUN --mount=target=/s x; COPY . .", written: "src/a.py", want: "src/a.py"},
		"what an ADD reads":         {dockerfile: plain + "; ADD main.py /x", written: "main.py", want: "main.py has changed"},
		"what a later step writes":  {dockerfile: plain + "; COPY --from=x /a src", written: "src/a.py", want: "src/a.py has changed"},
		"beside what it writes":     {dockerfile: plain + "; COPY --from=x /a src", written: "main.py"},
		"a new place at the top":    {dockerfile: "FROM base; COPY src /", written: "src/new.py", want: "/new.py is in a place"},
		"what a rule names":         {dockerfile: early, rules: `{"infer": ["**/*.js"]}`, written: "src/new/c.js"},
		"what a rule does not name": {dockerfile: early, rules: `{"infer": ["**/*.js"]}`, written: "src/a.py", want: "src/a.py has changed"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, m, image, err := mirrorOf(t, cmp.Or(c.dockerfile, plain), "", c.rules, func(string) {})
			if err != nil {
				t.Fatal(err)
			}
			if c.written != "" {
				writeInto(t, dir, c.written, "changed")
			} else if err := os.Remove(filepath.Join(dir, c.removed)); err != nil {
				t.Fatal(err)
			}
			files, err := m.Peek()
			if err == nil {
				err = image.CheckReachable(files)
			}
			if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Fatalf("got %v, want %q", err, c.want)
			}
			if err == nil && files.Digest == image.Digest {
				t.Error("the change has not reached the files")
			}
		})
	}
}

func TestAnImageIsNotMirroredIfItsSourcesChangedDuringTheBuild(t *testing.T) {
	_, _, _, err := mirrorOf(t, "FROM base; COPY src .", "", "", func(dir string) { writeInto(t, dir, "src/a.py", "changed") })
	if !strings.Contains(fmt.Sprint(err), "src/a.py changed during its last build") {
		t.Errorf("got %v", err)
	}
}
