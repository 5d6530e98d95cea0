package docker

import (
	"fmt"
	"testing"
)

func describe(found dockerfile) string {
	var images []string
	for _, use := range found.images {
		images = append(images, use.name)
		if use.platform != "" {
			images = append(images, "for", use.platform)
		}
	}
	if found.unknowable {
		return "unknowable"
	}
	return fmt.Sprint(found.sources, images)
}

func TestWhatADockerfileReads(t *testing.T) {
	given := buildArgs{values: map[string]string{"B": "given", "EMPTY": ""}}
	for name, c := range map[string]struct{ text, want string }{
		"stages":              {"FROM a AS b\ncopy --chown=1 x /y/*.go /\nFROM B\nCOPY --from=b z /\nCOPY --from=0 z /", "[x y/*.go] [a]"},
		"a comment in a line": {"FROM a\nCOPY x \\\n# note\n  y /z\nADD [\"j k\", \"/k\"]", "[x y j k] [a]"},
		"a continued word":    {"FROM ba\\\nse\nCOPY sr\\\nc /z", "[src] [base]"},
		"another escape":      {"# escape=`\nFROM a\nRUN dir c:\\\nCOPY x `\n y /z", "[x y] [a]"},
		"a mark and CRLF":     {"\ufeffFROM a\r\nCOPY x /z\r\n", "[x] [a]"},
		"quotes":              {"FROM \"a\"\nCOPY \"x\" 'y' /z", "[x y] [a]"},
		"heredocs":            {"FROM a\nRUN <<EOF\nFROM b\nEOF\nCOPY <<EOF x /z/\nCOPY y /\nEOF\n", "[x] [a]"},
		"arguments":           {"ARG V=1\nARG B\nARG I=${B}:$V\nFROM $I\nCOPY --from=other:2 /a /b", "[] [given:1 other:2]"},
		"an empty argument":   {"ARG EMPTY=-slim\nFROM a:1$EMPTY", "[] [a:1]"},
		"an undeclared one":   {"FROM a:${B:-1}", "[] [a:1]"},
		"a trimmed one":       {"ARG V=1.2\nFROM a:${V%.*}", "[] [a:1]"},
		"an automatic one":    {"FROM a:$TARGETARCH", "unknowable"},
		"platforms": {
			"FROM --platform=$BUILDPLATFORM a\nFROM --platform=linux/arm64 b", "[] [a for $BUILDPLATFORM b for linux/arm64]",
		},
		"a variable source":     {"FROM scratch\nCOPY $DIR /x", "[.] []"},
		"a source from above":   {"FROM scratch\nCOPY ../x /x", "[.] []"},
		"parents":               {"FROM scratch\nCOPY --parents a/b /x", "[.] []"},
		"a bind mount":          {"FROM a\nRUN --mount=target=/src make", "[.] [a]"},
		"a narrow bind mount":   {"FROM a\nRUN --mount=TYPE=Bind,src=go.mod,target=/go.mod make", "[go.mod] [a]"},
		"a mounted image":       {"FROM a\nRUN --mount=from=b,target=/b --mount=type=cache,target=/c make", "[] [a b]"},
		"a mount of any type":   {"FROM a\nRUN --mount=type=$T,target=/b make", "unknowable"},
		"a trigger":             {"FROM a AS b\nONBUILD COPY x /\nFROM b", "[.] [a]"},
		"a trigger with a URL":  {"FROM a\nONBUILD ADD https://example.com/x /", "unknowable"},
		"a trigger with a from": {"FROM a\nONBUILD COPY --from=b /x /", "unknowable"},
		"a URL":                 {"FROM a\nADD \"https://example.com/x\" /x", "unknowable"},
		"a URL in a variable":   {"FROM a\nARG URL\nADD $URL /x", "unknowable"},
		"a repository":          {"FROM a\nADD git@example.com:x/y.git /x", "unknowable"},
		"a local repository":    {"FROM a\nADD ./x.git /x", "[x.git] [a]"},
		"a pinned URL":          {"FROM a\nADD --checksum=sha256:0 https://example.com/x /x", "[] [a]"},
		"the standard frontend": {"# syntax=docker/dockerfile:1\nFROM a", "[] [docker/dockerfile:1 for $BUILDPLATFORM a]"},
		"another frontend":      {"# syntax=example.com/own\nFROM a", "unknowable"},
		"a flag of the future":  {"FROM a\nCOPY --new x /", "unknowable"},
		"nothing":               {"", "unknowable"},
	} {
		if got := describe(readDockerfile([]byte(c.text), given)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestACommandMayPassAnyArgument(t *testing.T) {
	given := buildArgs{values: map[string]string{"BASE": "built"}, mayHaveMore: true}
	for text, want := range map[string]string{"ARG BASE\nFROM $BASE": "[] [built]", "ARG V=1\nFROM a:$V": "unknowable"} {
		if got := describe(readDockerfile([]byte(text), given)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
