//go:build integration

package integration

import "testing"

// counted is a template that adds a line to the file "evaluations" each time that it is evaluated.
const counted = `{{cmd "sh" "-c" "echo once >>evaluations; echo value"}}`

func TestABuildEvaluatesEachTemplateOnce(t *testing.T) {
	p := buildProject(t)
	p.goProgram()
	p.write("app/Dockerfile", fromBusybox+"\nARG WORD\nLABEL word=$WORD")
	p.executable("app/build.sh", `docker build -q -t "$IMAGE" . && docker push -q "$IMAGE"`)
	for _, settings := range []string{
		"context: app, docker: {buildArgs: {WORD: '" + counted + "'}}",
		"context: app, custom: {buildCommand: './build.sh " + counted + "'}",
		"ko: {main: cmd/hello, fromImage: scratch, ldflags: ['-X main.version=" + counted + "']}",
	} {
		p.builds("build: {tagPolicy: {inputDigest: {}}, artifacts: [{image: app, " + settings + "}]}")
		for _, outcome := range []string{"building", "is up to date"} {
			p.write("evaluations", "")
			p.run(0, "build").says(outcome)
			p.wantMatches(p.read("evaluations"), `\Aonce\n\z`)
		}
	}
}

func TestTemplatesSeeTheTagAndWhatAHookWrote(t *testing.T) {
	p := buildProject(t)
	p.write("word", "stale")
	p.write("app/Dockerfile", fromBusybox+"\nARG WORD\nENV WORD=$WORD\nCMD echo $WORD")
	p.builds(`
		build:
		  tagPolicy: {inputDigest: {}}
		  artifacts:
		    - image: app
		      context: app
		      hooks: {before: [{command: [sh, -c, "echo fresh >word"]}]}
		      docker: {buildArgs: {WORD: '{{cmd "cat" "word"}}'}}`)
	p.run(0).prints("check", "fresh")

	p.builds(`
		build:
		  tagPolicy: {inputDigest: {}}
		  artifacts: [{image: app, context: app, docker: {buildArgs: {WORD: '{{len .IMAGE_TAG}}'}}}]`)
	p.run(0).prints("check", "64")

	// The command's template must name the same fresh tag as $IMAGE does.
	p.builds(`
		build:
		  artifacts:
		    - image: app
		      context: app
		      custom: {buildCommand: 'docker build -q --build-arg WORD=custom -t $IMAGE . && docker push -q $IMAGE_REPO:{{.IMAGE_TAG}}'}`)
	p.run(0).prints("check", "custom")
}
