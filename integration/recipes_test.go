//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// recipe is a project with the shop's files, and with those of one section of docs/recipes.md.
type recipe struct {
	*project
	// commands are that section's blocks for the shell.
	commands string
}

func newRecipe(t *testing.T, heading string) recipe {
	r := recipe{project: buildProject(t)}
	r.check(txtar.Write(must(txtar.ParseFile("testdata/recipes.txtar")), r.dir))
	_, section, isThere := strings.Cut(string(must(os.ReadFile("../docs/recipes.md"))), "\n## "+heading+"\n")
	if !isThere {
		t.Fatalf("there is no recipe %q", heading)
	}
	section, _, _ = strings.Cut(section, "\n## ")
	for _, block := range blocksIn("recipes.md", section) {
		switch {
		case block.file != "":
			r.write(block.file, block.text)
		case block.language == "yaml":
			r.write("verify.yaml", block.text)
		default:
			r.commands += block.text
		}
	}
	return r
}

func TestTheRecipeForAChart(t *testing.T) {
	r := newRecipe(t, "A Helm chart and its tests")
	r.env = append(r.env, helmOnPath("helm4"))
	r.run(0, "run", "--set", "replicaCount=2").says(`passed +\S*connection`, `passed +price`, `deployment/shop +2 pods`)
	r.wantApplication()
}

func TestTheRecipeForAMigration(t *testing.T) {
	r := newRecipe(t, "A database and its migration")
	r.write("Dockerfile", r.read("on-postgres/Dockerfile"))
	r.run(0, "run").says(`passed +orders`)

	r.write("on-postgres/shop.sh", "echo the schema is too old; exit 1")
	r.run(3, "run").says("the schema is too old", "1 test not run")
	r.wantApplication()
}

func TestTheRecipeForAnUpgrade(t *testing.T) {
	r := newRecipe(t, "An upgrade test")
	r.write("previous.yaml", strings.Replace(r.read("k8s/app.yaml"), "image: shop", `image: "{{.PREVIOUS}}"`, 1))
	_, previous, _ := strings.Cut(r.built(), "=")
	withPrevious := []string{"run", "--env", "PREVIOUS=localhost:5000/" + r.namespace + "/" + previous}

	r.write("app.py", r.read("app.py")+"# The next release.\n")
	r.run(0, withPrevious...).says(`passed +order-survives`)

	r.write("app.py", r.read("app.py")+"db.flushall()\n")
	r.run(1, withPrevious...).says(`failed +order-survives`)
	r.wantApplication()
}

func TestTheRecipeForAJobInTheCluster(t *testing.T) {
	r := newRecipe(t, "`verify` as a Job in the cluster")
	r.write("deploy.yaml", "{apiVersion: verify/v1, build: {artifacts: [{image: shop}]}, manifests: {rawYaml: [k8s/app.yaml]}}")
	r.run(0, "deploy", "-f", "deploy.yaml")
	image := "localhost:5000/" + r.namespace + "/verify"
	// The cluster's stand-in for Alpine has no /usr/local/bin on its PATH.
	r.shell("..", "docker build -q --build-arg BASE=python:3.13-slim -t $IMAGE . && docker push -q $IMAGE && docker rmi $IMAGE", "IMAGE="+image)
	r.write("gate.yaml", strings.Replace(r.read("gate.yaml"), "image: ghcr.io/acme/verify", "image: "+image, 1))

	r.shell(r.dir, strings.ReplaceAll(r.commands, "staging", r.namespace), "PATH="+filepath.Dir(r.binary)+":"+os.Getenv("PATH"))
	r.await("the Job to end", func() bool {
		return r.kubectl("get", "job/gate", "-o", "jsonpath={.status.succeeded}{.status.failed}") != ""
	})
	r.wantMatches(r.kubectl("logs", "job/gate"), `passed +price`, "1 passed")
}

func TestTheRecipesForShardsAndDebugging(t *testing.T) {
	r := newRecipe(t, "Sharding pytest")
	r.run(0, "run", "--junit", "junit.xml").says("cases: 5 passed")
	for _, page := range []string{"home", "search", "basket", "checkout", "receipt"} {
		if count := strings.Count(r.read("junit.xml"), `name="test_page[`+page+`]"`); count != 1 {
			t.Errorf("the report has the case %s %d times", page, count)
		}
	}

	// The recipe for debugging has no config of its own.
	r.write("verify.yaml", strings.Replace(r.read("verify.yaml"), "shards: 4", "", 1))
	r.run(0, "run", "api", "--args", "-k", "checkout").says("1 passed, 4 deselected")
}
