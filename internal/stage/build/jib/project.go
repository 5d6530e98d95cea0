package jib

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/verify/verify/pkg/config"
)

// project is a Maven or Gradle project. Its Type is never empty.
type project struct {
	config.JibBuild
	// program is the path of the project's wrapper, or else the name of the installed program.
	program string
}

// The files by which a project is known. As in Skaffold, Gradle's win.
var (
	gradleFiles = []string{
		"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "gradle.properties", "gradlew", "gradlew.bat",
	}
	mavenFiles = []string{"pom.xml", ".mvn"}
)

func findProject(settings config.JibBuild, dir string) (project, error) {
	switch {
	case settings.Type != "":
	case holdsAny(dir, gradleFiles...):
		settings.Type = config.JibGradle
	case holdsAny(dir, mavenFiles...):
		settings.Type = config.JibMaven
	default:
		return project{}, fmt.Errorf("%s has neither a pom.xml nor a build.gradle; check `context` and `type`", dir)
	}

	program, wrapper := "mvn", "mvnw"
	if settings.Type == config.JibGradle {
		program, wrapper = "gradle", "gradlew"
	}
	wrappers := []string{wrapper}
	if runtime.GOOS == "windows" {
		wrappers = []string{wrapper + ".cmd", wrapper + ".bat"}
	}
	for _, name := range wrappers {
		if holdsAny(dir, name) {
			path, err := filepath.Abs(filepath.Join(dir, name))
			return project{JibBuild: settings, program: path}, err
		}
	}
	return project{JibBuild: settings, program: program}, nil
}

func holdsAny(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

func (p project) checkProgram() error {
	_, err := exec.LookPath(p.program)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%s is not on the PATH, and the context has no wrapper; install it", p.program)
	case err != nil:
		return fmt.Errorf("%s cannot be run; make it executable", p.program)
	}
	return nil
}
