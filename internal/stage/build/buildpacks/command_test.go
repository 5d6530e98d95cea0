package buildpacks

import (
	"regexp"
	"strings"
	"testing"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/pkg/config"
)

func TestPacksCommand(t *testing.T) {
	job := builder.Job{
		Dir: "/app", Name: store.Name{Repository: "shop", Tag: "v1"}, Required: map[string]string{"RUN": "run:abc"},
		Resolve: func(path string) string { return "/config/" + path },
	}
	const caches = " --cache type=build;format=volume;name=NAME.build --cache type=launch;format=volume;name=NAME.launch"
	for _, c := range []struct {
		settings config.BuildpacksBuild
		want     string
	}{
		{
			config.BuildpacksBuild{},
			"--builder gcr.io/buildpacks/builder:v1 --trust-builder" + caches + " --previous-image shop:buildpacks-previous",
		},
		{
			config.BuildpacksBuild{
				Builder: "own", RunImage: "RUN", ProjectDescriptor: "ci.toml", Buildpacks: []string{"a", "b"}, Env: []string{"A=1,2"},
				Volumes:    []config.BuildpacksVolume{{Host: "./bindings", Target: "/b"}, {Host: "maven", Target: "/m", Options: "rw"}},
				ClearCache: true, BuildArgs: []string{"--publish"},
			},
			"--builder own --run-image run:abc --pull-policy if-not-present --descriptor /app/ci.toml " +
				"--buildpack a --buildpack b --env A=1,2 " +
				"--volume /config/bindings:/b --volume maven:/m:rw --clear-cache" + caches + " --previous-image shop:v1 --publish",
		},
	} {
		command := (&packBuilder{job: job, settings: c.settings}).command(store.Name{Repository: "shop", Tag: "fresh"})
		got := regexp.MustCompile(`verify-pack-\w+`).ReplaceAllString(strings.Join(command, " "), "NAME")
		if want := "pack build shop:fresh --path /app " + c.want; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
