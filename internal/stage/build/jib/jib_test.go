package jib

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
)

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestWhichProgramBuilds(t *testing.T) {
	for _, c := range []struct {
		files   string
		written config.JibType
		want    string
	}{
		{"pom.xml", "", "mvn"},
		{"pom.xml mvnw", "", "mvnw"},
		{"pom.xml build.gradle.kts", "", "gradle"},
		{"pom.xml gradlew", "", "gradlew"},
		{"pom.xml gradlew", config.JibMaven, "mvn"},
		{"README", "", ""},
	} {
		dir := t.TempDir()
		for name := range strings.FieldsSeq(c.files) {
			write(t, dir, name, "")
		}
		found, err := findProject(config.JibBuild{Type: c.written}, dir)
		if got := strings.TrimPrefix(found.program, dir+"/"); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %q and %v, want %q", c.files, got, err, c.want)
		}
	}
}

func TestTheBuildsCommand(t *testing.T) {
	const (
		maven  = "tool --batch-mode jib:_skaffold-fail-if-jib-out-of-date -Djib.requiredVersion="
		gradle = "tool --console=plain _skaffoldFailIfJibOutOfDate -Djib.requiredVersion="
	)
	pushing := builder.Job{
		Push: true, SkipTests: true, Platforms: []string{"linux/amd64", "linux/arm64"}, Required: map[string]string{"BASE": "base@sha256:1"},
		Name: store.Name{Repository: "plain:5000/app"}, Registry: store.Registry{Insecure: []string{"plain:5000"}},
	}
	const properties = " -Djib.allowInsecureRegistries=true -Djib.from.image=base@sha256:1 -Djib.from.platforms=linux/amd64,linux/arm64"
	local := builder.Job{Required: map[string]string{"BASE": "base:1"}}
	for _, c := range []struct {
		settings config.JibBuild
		job      builder.Job
		want     string
	}{
		{
			config.JibBuild{Type: config.JibMaven, FromImage: "BASE"},
			local,
			maven + "1.4.0 --non-recursive -Djib.from.image=docker://base:1 prepare-package jib:dockerBuild -Dimage=app:1",
		},
		{
			config.JibBuild{Type: config.JibMaven, Project: "web", Args: []string{"-Pci"}, FromImage: "BASE"},
			pushing,
			maven + "3.2.0 -Pci --projects web --also-make" + properties +
				" package jib:build -Djib.containerize=web -DskipTests=true -Dimage=app:1",
		},
		{
			config.JibBuild{Type: config.JibGradle, FromImage: "java"},
			local,
			gradle + "1.4.0 -Djib.from.image=java :jibDockerBuild --image=app:1",
		},
		{
			config.JibBuild{Type: config.JibGradle, Project: "web", Args: []string{"check"}, FromImage: "BASE"},
			pushing,
			gradle + "3.2.0" + properties + " :web:jib --image=app:1 -x test check",
		},
	} {
		if got := strings.Join(project{JibBuild: c.settings, program: "tool"}.buildCommand(c.job, "app:1"), " "); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestWhichFilesAreWatched(t *testing.T) {
	outer, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(outer, "project")
	for _, name := range []string{"pom.xml", "web/pom.xml", "web/src/A.java", "other/pom.xml", "other/src/A.java", "buildSrc/src/A.kt"} {
		write(t, dir, name, "")
	}
	in := func(names ...string) []string {
		for i, name := range names {
			names[i] = filepath.Join(dir, name)
		}
		return names
	}
	files := listing{
		Build:  in("pom.xml", "web/pom.xml"),
		Inputs: in("web/src", "web/build/generated", "../snapshot.jar"),
		Ignore: in("web/src/git.properties"),
	}
	digests := func() []string {
		watcher := watch.Start(t.Context(), watch.Options{Poll: true})
		var all []string
		for _, input := range files.toWatch(dir) {
			all = append(all, watcher.Digest(input))
		}
		return all
	}
	for name, isWatched := range map[string]bool{
		"web/pom.xml": true, "web/src/com/build/B.java": true, "web/api.proto": true, "buildSrc/src/A.kt": true, "../snapshot.jar": true,
		"web/target/classes/A.class": false, "web/target/generated/src/A.java": false, "web/build/generated/A.java": false,
		".gradle/lock": false, "web/src/git.properties": false, "other/src/A.java": false,
	} {
		before := digests()
		write(t, dir, name, "changed")
		if hasChanged := !slices.Equal(before, digests()); hasChanged != isWatched {
			t.Errorf("%s: watched is %v", name, hasChanged)
		}
	}
}
