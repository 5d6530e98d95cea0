package plan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/verify/verify/internal/engine/graph"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/executor/gotest"
	"github.com/verify/verify/internal/source/template"
	"github.com/verify/verify/internal/stage/build"
	"github.com/verify/verify/pkg/config"
)

// A goTest's image is built like an artifact's, but is none: no manifest, variable or output of `verify build` knows of it.

func compileID(image string) graph.ID { return graph.ID{Kind: graph.Compile, Name: image} }

// readGoTest names the test's image. Tests that compile the same packages in the same way share one.
func (p *planner) readGoTest(test executor.Test) (image string, err error) {
	artifact, err := p.goTestArtifact(test)
	if err != nil {
		return "", err
	}
	same := slices.IndexFunc(p.goTests, func(other build.Artifact) bool {
		return other.Context == artifact.Context && slices.Equal(other.GoTests, artifact.GoTests) && reflect.DeepEqual(other.Ko, artifact.Ko)
	})
	if same >= 0 {
		return p.goTests[same].Image, nil
	}
	artifact.Image = p.freeImageName(cmp.Or(test.Family, test.Name))
	if base, isArtifact := p.plan.values.artifact(artifact.Ko.FromImage); isArtifact {
		artifact.Requires = []config.ArtifactRequirement{{Image: base.Image, Alias: artifact.Ko.FromImage}}
		p.use([]string{base.Image}, template.Uses{})
	}
	p.goTests = append(p.goTests, artifact)
	return artifact.Image, artifact.Check()
}

// goTestArtifact has no name yet. It goes where the images of the last config that builds any do.
func (p *planner) goTestArtifact(test executor.Test) (build.Artifact, error) {
	written := test.GoTest
	flags, err := gotest.ReadFlags(written.Flags)
	if err != nil {
		return build.Artifact{}, test.Errorf("goTest.flags", "%v", err)
	}
	if len(written.Tags) > 0 {
		flags.Build = append(flags.Build, "-tags="+strings.Join(written.Tags, ","))
	}
	if slices.ContainsFunc(slices.Concat(written.Packages, flags.Build, []string{written.Dir, written.FromImage}), test.IsUnfinished) {
		const mistake = "the tests are compiled before any step, so only flags for their run can use its variables"
		return build.Artifact{}, test.Errorf("goTest", mistake)
	}
	dir, err := filepath.Abs(test.Beside("goTest", cmp.Or(written.Dir, ".")))
	artifact := build.Artifact{Key: "goTest", GoTests: written.Packages}
	if len(written.Packages) == 0 {
		artifact.GoTests = []string{"./..."}
	}
	artifact.Context, artifact.Ko = dir, &config.KoBuild{FromImage: written.FromImage, Flags: flags.Build}
	artifact.Module.Source = test.Source
	for _, module := range p.plan.Config.Modules {
		own := &artifact.Module.Build
		own.Local = cmp.Or(module.Build.Local, own.Local)
		own.InsecureRegistries = slices.Concat(own.InsecureRegistries, module.Build.InsecureRegistries)
	}
	return artifact, err
}

var notInImageName = regexp.MustCompile(`[^a-z0-9]+`)

func (p *planner) freeImageName(test string) string {
	stem := strings.TrimSuffix("gotest-"+strings.Trim(notInImageName.ReplaceAllString(strings.ToLower(test), "-"), "-"), "-")
	isTaken := func(name string) bool {
		_, isArtifact := p.plan.values.artifact(name)
		return isArtifact || slices.ContainsFunc(p.goTests, func(other build.Artifact) bool { return other.Image == name })
	}
	name := stem
	for number := 2; isTaken(name); number++ {
		name = fmt.Sprint(stem, "-", number)
	}
	return name
}

// chooseGoTests has their images built, unless the plan is only looked at.
func (p *planner) chooseGoTests() {
	if wanted := p.plan.Request.Builds; wanted != BuildUsed && wanted != BuildPossible {
		p.goTests = nil
	}
	for _, artifact := range p.goTests {
		if artifact.FindTool() != nil {
			p.problems.Add(artifact.Module.Errorf("goTest", "goTest compiles the tests on this machine, which has no go on its PATH"))
		}
	}
	p.toBuild = append(p.toBuild, p.goTests...)
}

// addCompileNodes come after the hooks before the builds, which may generate code.
func (p *planner) addCompileNodes() {
	var hooks []graph.ID
	for _, node := range p.plan.Nodes {
		if node.ID.Kind == graph.BeforeBuild {
			hooks = append(hooks, node.ID)
		}
	}
	slots := make(chan struct{}, len(p.goTests))
	for _, artifact := range p.goTests {
		node := p.buildNode(artifact, hooks, slots)
		node.ID, node.Fingerprint = compileID(artifact.Image), fingerprint(node.Fingerprint, artifact.GoTests)
		p.add(node)
	}
}

// compileNodesFor is empty for any other kind of test.
func (p *planner) compileNodesFor(t *test) []graph.ID {
	if t.spec.CompiledImage == "" || len(p.goTests) == 0 {
		return nil
	}
	return []graph.ID{compileID(t.spec.CompiledImage)}
}
