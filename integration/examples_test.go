//go:build integration

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// example copies all the examples, since one may use another's files, and works in that one's folder.
func (p *project) example(name string) *project {
	p.withBuildTools()
	p.check(os.CopyFS(filepath.Join(p.dir, "examples"), os.DirFS("../examples")))
	p.dir = filepath.Join(p.dir, "examples", name)
	modules := strings.TrimSpace(string(must(exec.Command("go", "env", "GOMODCACHE").Output())))
	p.env = append(p.env, "GOMODCACHE="+modules, helmOnPath("helm4"))
	return p
}

// withPrintedRole gives the binary exactly the rights that it asks for.
func (p *project) withPrintedRole(args ...string) *project {
	role := p.run(0, append([]string{"doctor", "--print-role"}, args...)...)
	role.never("warning|ClusterRole")
	p.grant(role.stdout.String())
	p.run(0, append([]string{"doctor"}, args...)...).says("ok +rights").never("FAIL|warn")
	return p
}

// Such a user may not list the nodes, and so names the platform.
const forThisMachine = "--check-cluster-node-platforms=false"

// lacksRight matches whatever a run says of a right that it lacks.
const lacksRight = "warning|forbidden|may not|not checked"

func TestExamples(t *testing.T) {
	t.Parallel()
	for _, folder := range must(os.ReadDir("../examples")) {
		name := folder.Name()
		if hasItsOwnTest := slices.Contains([]string{"bookmarks", "library", "orders", "upgrade"}, name); hasItsOwnTest {
			continue
		}
		t.Run(name, func(t *testing.T) {
			p := newProject(t).example(name).withPrintedRole()
			switch name {
			case "diagnosed-failure":
				p.run(3).diagnoses("error", "image-not-found").never(lacksRight)
			case "shop":
				p.run(0, "run", forThisMachine).never(lacksRight)
			case "docker":
				p.run(0).never(lacksRight)
				p.run(0, "exec", "greet")
			default:
				p.run(0).never(lacksRight)
			}
			p.wantApplication()
		})
	}
}

func TestTheOrdersExample(t *testing.T) {
	t.Parallel()
	for _, helm := range []string{"helm3", "helm4"} {
		t.Run(helm, func(t *testing.T) {
			p := newProject(t).example("orders")
			p.env = append(p.env, helmOnPath(helm))
			p.withPrintedRole().run(0, "run", forThisMachine).says(`9 passed \(cases: 2 passed\)`).never("warning: |forbidden|may not|not checked")
			p.wantApplication()
		})
	}
	t.Run("its Go tests need no cluster", func(t *testing.T) {
		p := newProject(t).example("orders")
		p.kubeconfig = "/nonexistent"
		p.run(0, "store", "--mode=local").says(`1 passed \(cases: 2 passed\)`)
	})
}

func TestTheUpgradeExample(t *testing.T) {
	p := newProject(t).example("upgrade")
	const newest = "../orders/migrations/002-quantity.sql"
	migration := p.read(newest)
	p.check(os.Remove(filepath.Join(p.dir, newest)))
	previous := "--env=PREVIOUS=localhost:5000/" + p.namespace + "/" + strings.TrimPrefix(p.built(), "orders=")

	p.write(newest, migration)
	p.withPrintedRole(previous).run(0, "run", previous, forThisMachine).says(`\{"id":1,"item":"cake"\}`, "1 passed").never(lacksRight)
	p.wantApplication()

	p.write(newest, "DELETE FROM orders;"+migration)
	p.write("verify.yaml", p.read("verify.yaml")+"    within: 1s\n")
	p.run(1, "run", previous, forThisMachine).says("wanted 2xx, got 404")
}

func TestThePrintedRoleCoversEveryStep(t *testing.T) {
	p := newProject(t)
	p.write("app.yaml", web("hello", "envFrom: [{secretRef: {name: key}}]")+"---\n{apiVersion: v1, kind: Secret, metadata: {name: key}}")
	p.config(rawApp + p.text(`
		setup:
		  - create: {inline: {apiVersion: v1, kind: ConfigMap, metadata: {name: word}}}
		  - get: {resource: cm/word}
		  - delete: {resource: configmap/word}
		  - run: {name: migrate, kind: Job, image: "busybox:1.35", command: ["true"]}
		  - expose: {resource: deployment/web, name: other}
		  - forward: {resource: svc/other, as: ADDRESS}
		  - wait: {resource: deploy/web, image: "busybox:1.35"}
		  - event: {resource: deployment/web, reason: Tested}
		application: {logsMustNotMatch: [ERROR]}
		verify:
		  - {name: forwarded, http: {url: "http://{{.ADDRESS}}"}}
		  - {name: quota, assert: [{resource: quota, count: 0, holdsFor: 1s}]}`))
	p.withPrintedRole().run(0, "run").never("warning|forbidden|may not")
	p.wantApplication()

	p.grant(p.run(0, "doctor", "--print-role", "--tests-only").stdout.String())
	p.await("the rights to be gone", func() bool { return strings.Contains(p.start("doctor").awaits("rights").all(), "may not") })
	p.run(3, "doctor").says("FAIL +rights +may not .* secrets in")
	p.run(0, "doctor", "--tests-only")
	p.run(0, "doctor", "-n", "", "--print-role", "--ephemeral-namespace").says(`(?s)kind: ClusterRole.*- namespaces`).never("kind: Role")
}
