package skaffold

import (
	"strings"
	"testing"

	"github.com/GoogleContainerTools/skaffold/v2/pkg/skaffold/docker"

	"github.com/verify/verify/internal/source/image"
)

func TestDefaultRepoRewritesAsSkaffoldDoes(t *testing.T) {
	repos := []string{"", "localhost:5000", "gcr.io/my-project", "gcr.io/my-project/sub", "us-docker.pkg.dev/my-project/repo", "quay.io/the-team", "team"}
	images := []string{
		"shop", "shop:1", "team/shop:v1.2", "gcr.io/my-project/shop:1", "gcr.io/other-project/a/b", "localhost:5000/shop", "quay.io/the-team/x/y",
		"example.com:443/a.b/c@sha256:" + strings.Repeat("a", 64), "shop:1@sha256:" + strings.Repeat("b", 64), strings.Repeat("long/", 49) + "x:1",
	}
	for _, repo := range repos {
		for _, name := range images {
			for _, multiLevel := range []*bool{nil, new(true), new(false)} {
				want, theirErr := docker.SubstituteDefaultRepoIntoImage(repo, multiLevel, name)
				got, err := image.Settings{DefaultRepo: repo, MultiLevel: multiLevel}.Relocate(name)
				if repository, _, _ := strings.Cut(want, "x:1"); len(repository) > 255 {
					continue // Skaffold has given a name that no registry takes
				}
				if got != want || err != nil || theirErr != nil {
					t.Errorf("%s into %s: got %s (%v), want %s (%v)", name, repo, got, err, want, theirErr)
				}
			}
		}
	}
}
