//go:build integration

package integration

import "testing"

// buildsOnBase has "app" built from that Dockerfile, with those settings, after a "base" that it does not require.
func (p *project) buildsOnBase(dockerfile, settings string) {
	p.write("base/Dockerfile", fromBusybox+"\nCOPY word /")
	p.write("base/word", "one")
	p.write("app/Dockerfile", dockerfile+"\nCMD cat /word")
	p.builds("build: {tagPolicy: {sha256: {}}, artifacts: [{image: base, context: base}, {image: app, context: app, " + settings + "}]}")
}

func TestABaseFromTheCacheIsTheOneBuiltOn(t *testing.T) {
	const base = "localhost:5000/$NAMESPACE/base:latest"
	for name, c := range map[string]struct{ dockerfile, settings string }{
		"a copy":    {fromBusybox + "\nCOPY --from=" + base + " /word /", ""},
		"a command": {"FROM " + base, `custom: {buildCommand: 'docker build -t $IMAGE . && docker push $IMAGE'}`},
	} {
		t.Run(name, func(t *testing.T) {
			p := buildProject(t)
			p.buildsOnBase(c.dockerfile, c.settings)
			p.built()
			p.write("base/word", "two")
			p.built()
			p.write("base/word", "one")
			p.write("app/Dockerfile", p.read("app/Dockerfile")+"\nLABEL edited=yes")
			p.run(0).prints("check", "one").says("base:latest is up to date")
		})
	}
}

func TestABaseIsThisRunsWhateverItsTagPointsAt(t *testing.T) {
	for name, setUp := range map[string]func(*project){
		"BuildKit":    func(*project) {},
		"the classic": func(p *project) { p.env = append(p.env, "DOCKER_BUILDKIT=0") },
		"Podman":      func(p *project) { p.withPodman() },
	} {
		t.Run(name, func(t *testing.T) {
			p := buildProject(t)
			setUp(p)
			// The hook does what a run in another checkout would.
			p.executable("move", `docker pull -q localhost:5000/library/busybox:1.35 &&
docker tag localhost:5000/library/busybox:1.35 localhost:5000/$NAMESPACE/base:latest`)
			p.buildsOnBase("FROM localhost:5000/$NAMESPACE/base", "hooks: {before: [{command: [./move]}]}")
			p.run(0).prints("check", "one")
			p.write("base/word", "two")
			p.run(0, "--mode", "local", "--push=false").prints("check", "two")
		})
	}
}

func TestABaseIsFoundOutsideTheDefaultRepository(t *testing.T) {
	p := buildProject(t)
	p.buildsOnBase("FROM base\nCOPY . /app\nRUN test ! -e /app/secret", "")
	p.write("app/secret", "")
	p.write("app/Dockerfile.dockerignore", "secret")
	p.run(0).prints("check", "one").says("base stands for localhost:5000/")

	p.write("base/word", "two")
	p.built("-t", "next")
	p.run(0, "--images", "base=localhost:5000/"+p.namespace+"/base:latest").prints("check", "one")
}

func TestABaseThatCannotBeMadeSureFailsTheBuild(t *testing.T) {
	p := buildProject(t)
	p.buildsOnBase("FROM localhost:5000/$NAMESPACE/base", "custom: {buildCommand: ./build}")
	p.executable("app/build", `echo '`+fromBusybox+`' | docker build -t localhost:5000/$NAMESPACE/base - &&
docker build -t $IMAGE . && docker push $IMAGE`)
	p.run(3, "build").says("is not this run's image")

	p.env = append(p.env, "PARENT=base")
	p.buildsOnBase("ARG B\nFROM $B", `docker: {buildArgs: {B: "{{.PARENT}}"}}`)
	p.run(3).says("names the artifact base, which has not been built first")
}
