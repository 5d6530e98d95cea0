package docker

import (
	"strings"
	"testing"

	"github.com/verify/verify/internal/stage/build/builder"
	"github.com/verify/verify/internal/stage/build/store"
)

func TestTheNamesOfArtifactsAreReplaced(t *testing.T) {
	job := builder.Job{Name: store.Name{Tag: "own"}, Siblings: []builder.Sibling{
		{Repositories: []string{"base", "r.io/base"}, Tag: "dirty", Reference: "pin"},
		{Repositories: []string{"child"}, Reference: "old", IsBuiltOnJob: true},
	}}
	// An empty want is the text itself.
	for name, c := range map[string]struct{ text, flags, want, loose string }{
		"spellings":     {text: "FROM base\nfrom docker.io/library/base:latest\nFROM \"r.io/base\"", want: "FROM pin\nfrom pin\nFROM pin"},
		"the run's tag": {text: "FROM base:own\nFROM r.io/base:dirty", want: "FROM pin\nFROM pin"},
		"other images":  {text: "FROM base:1\nFROM x/base\nFROM child\nFROM base@sha256:" + strings.Repeat("0", 64)},
		"a stage":       {text: "FROM x AS Base\nFROM base\nCOPY --from=base a b"},
		"its namesake":  {text: "FROM --platform=$P base AS base\nFROM base", want: "FROM --platform=$P pin AS base\nFROM base"},
		"a later stage": {text: "FROM x\nCOPY --from=base a b\nFROM x AS base", loose: "base"},
		"an argument":   {text: "ARG R=r.io\nFROM ${R}/base", want: "ARG R=r.io\nFROM pin"},
		"a flag's":      {text: "ARG B=base\nFROM $B", flags: "--build-arg B=other"},
		"an unsure one": {text: "FROM base$TARGETVARIANT", loose: "base"},
		"a context":     {text: "FROM base", flags: "--build-context=base=../x"},
		"another name":  {text: "FROM x", flags: "--build-context x=docker-image://base", loose: "base"},
		"a trigger":     {text: "FROM x\nONBUILD COPY --from=base a b", loose: "base"},
		"CRLF":          {text: "\ufeffFROM ba\\\r\nse\r\nRUN x\r\n", want: "\nFROM pin\nRUN x\r\n"},
		"a copy":        {text: "FROM x\n\n# y\nCOPY --link \\\n# z\n --from=base a b", want: "FROM x\n\n# y\n\n\nCOPY --link  --from=pin a b"},
		"mounts and a here-document": {
			text: "FROM x\nRUN --mount=from=base,target=/a \\\n --mount=target=/b,from=base x --from=base <<E\nFROM base\n\nE\nRUN y",
			want: "FROM x\n\nRUN --mount=from=pin,target=/a  --mount=target=/b,from=pin x --from=base <<E\nFROM base\n\nE\nRUN y",
		},
	} {
		t.Run(name, func(t *testing.T) {
			sources := &Sources{job: job, cliFlags: strings.Fields(c.flags)}
			got := sources.pin([]byte(c.text))
			if c.want == "" {
				c.want = c.text
			}
			if string(got.text) != c.want || strings.Join(got.loose, " ") != c.loose {
				t.Errorf("got %q with %q loose, want %q with %q", got.text, got.loose, c.want, c.loose)
			}
		})
	}
}
