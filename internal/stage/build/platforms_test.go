package build

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/verify/verify/internal/cluster/site"
	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/inputs"
)

func TestWhichPlatformsAreBuilt(t *testing.T) {
	const amd, arm, both = "linux/amd64", "linux/arm64", "linux/amd64,linux/arm64"
	list := func(text string) []string { return strings.FieldsFunc(text, func(r rune) bool { return r == ',' }) }
	for _, c := range []struct{ flag, module, artifact, nodes, want, warning string }{
		{},
		{nodes: arm, want: arm},
		{nodes: both, want: both},
		{nodes: amd + ",windows/amd64", want: amd},
		{nodes: "windows/amd64", want: "windows/amd64"},
		{module: both, want: both},
		{module: both, nodes: arm, want: arm},
		{module: arm, nodes: both, want: arm},
		{module: arm, nodes: amd, want: arm, warning: "the cluster's nodes are linux/amd64"},
		{module: "all", nodes: both, want: both},
		{module: "linux/arm64/v8,linux/s390x", nodes: arm, want: "linux/arm64/v8"},
		{module: "aarch64,Linux/X86_64,linux/amd64", nodes: amd, want: amd},
		{module: "linux/arm/v6,linux/arm/v7", artifact: "linux/arm/v7", nodes: "linux/arm", want: "linux/arm/v7"},
		{module: both, artifact: arm + ",linux/s390x", want: arm},
		{module: "linux/s390x", artifact: both, want: both, warning: "none in common"},
		{artifact: both, nodes: amd, want: amd},
		{flag: arm, module: amd, want: arm},
		{flag: both, nodes: amd, want: amd},
		{flag: both, artifact: arm, want: arm},
		{flag: "linux/arm/v7", artifact: both, want: "linux/arm/v7", warning: "none in common"},
	} {
		artifact := loadArtifact(t, fmt.Sprintf("{platforms: [%s], artifacts: [{image: app, platforms: [%s]}]}", c.module, c.artifact))
		options := Options{Platforms: list(c.flag), Destination: Destination{Nodes: site.Nodes{Platforms: list(c.nodes)}}}
		got, warning := choosePlatforms(artifact, options)
		if strings.Join(got, ",") != c.want || !strings.Contains(warning, c.warning) || (warning == "") != (c.warning == "") {
			t.Errorf("%+v: got %v and %q", c, got, warning)
		}
	}
}

func TestAnImageThatIsNotPushedHasOnePlatform(t *testing.T) {
	native := "linux/" + runtime.GOARCH
	artifact := loadArtifact(t, "{platforms: [linux/mips, "+native+"], artifacts: [{image: app}]}")
	mipsKind := on(site.Kind)
	mipsKind.Nodes.Platforms = []string{"linux/mips"}
	for want, options := range map[string]Options{
		"[" + native + "] <nil>":            {Destination: on(site.Kind)},
		"[linux/mips] <nil>":                {Destination: mipsKind},
		"[linux/mips " + native + "] <nil>": {Destination: on(site.Kind), Push: new(true)},
		native + "] <nil>":                  {Destination: Destination{Docker: true}},
		"must be pushed":                    {Destination: Destination{KubeContext: "prod"}, Push: new(false)},
	} {
		platforms, err := platformsToBuild(artifact, options)
		if got := fmt.Sprint(platforms, " ", err); !strings.Contains(got, want) || len(platforms) > 1 && options.Push == nil {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAPlatformThatDoesNotExistIsRefused(t *testing.T) {
	const stanza = "{platforms: [all, linux/amd46], artifacts: [{image: app, platforms: [arm64, linx/arm64, '']}]}"
	err := loadArtifact(t, stanza).CheckPlatforms()
	for _, want := range []string{`:2:26: "linux/amd46" is not`, `"linx/arm64" is not`, `"" is not`} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Count(err.Error(), "is not a platform") != 3 {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// amd64Builder has no sources.
type amd64Builder struct{ builder.Builder }

func (amd64Builder) HashSources(context.Context, *inputs.Hasher) (bool, error) { return true, nil }

func (amd64Builder) DefaultPlatform(context.Context) string { return "linux/amd64" }

func TestThePlatformIsInTheKey(t *testing.T) {
	sum := func(platforms ...string) string {
		return readSources(t.Context(), builder.Job{Platforms: platforms}, amd64Builder{}, nil).sources
	}
	if sum() != sum("linux/amd64") {
		t.Error("naming the builder's own platform changes the key")
	}
	if sum() == sum("linux/arm64") || sum() == sum("linux/amd64", "linux/arm64") {
		t.Error("another platform has the same key")
	}
}
