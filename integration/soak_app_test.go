//go:build integration && soak

package integration

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// soakApp is the shape of an application that answers with the version that its process started with.
type soakApp struct {
	// packaging is plain, kustomize or helm.
	packaging string
	kind      string
	replicas  int
	grace     int
	// test says how the test asks: from a Job, through a forward, or through the API's service proxy.
	test           string
	mountsConfig   bool
	hasMigration   bool
	hasClusterRole bool
	// hashesConfig has kustomize name the ConfigMap after its content.
	hashesConfig bool
	// helm is the folder of its version, and takesImageAsValue spares it the post-renderer for images.
	helm              string
	takesImageAsValue bool
}

func (a soakApp) String() string {
	type fields soakApp
	return fmt.Sprintf("%+v", fields(a))
}

func drawApp(random *rand.Rand, index int) soakApp {
	// The cycle is longer than the usual number of lanes, so that each lane gets every packaging.
	packagings := []string{"plain", "helm", "kustomize", "helm", "plain", "kustomize", "plain"}
	app := soakApp{
		packaging:      packagings[index%len(packagings)],
		kind:           oneOf(random, "Deployment", "Deployment", "Deployment", "Pod", "ReplicaSet", "StatefulSet"),
		replicas:       oneOf(random, 1, 1, 1, 1, 2),
		grace:          random.IntN(2),
		test:           oneOf(random, "job", "forward", "forward", "proxy"),
		mountsConfig:   random.IntN(3) == 0,
		hasMigration:   random.IntN(4) == 0,
		hasClusterRole: random.IntN(4) == 0,
		helm:           oneOf(random, "helm3", "helm4"),
	}
	app.hashesConfig = app.packaging == "kustomize" && random.IntN(2) == 0
	// Helm 3 does not show its hooks to a post-renderer.
	app.takesImageAsValue = app.packaging == "helm" && (app.hasMigration || random.IntN(2) == 0)
	return app
}

// write puts all of the project into p's folder.
func (a soakApp) write(p *project, version appVersion) {
	p.write("verify.yaml", a.config())
	p.write("app/Dockerfile", fromBusybox+"\nLABEL soak=$NAMESPACE\nCOPY source /source\n")
	switch a.packaging {
	case "plain":
		p.write("k8s/app.yaml", a.manifests())
	case "kustomize":
		p.write("k8s/app.yaml", a.manifests())
		p.write("k8s/kustomization.yaml", fmt.Sprintf("resources: [app.yaml]\nconfigMapGenerator: [{name: settings, envs: [settings.env]}]\n"+
			"generatorOptions: {disableNameSuffixHash: %t}", !a.hashesConfig))
	case "helm":
		p.write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
		p.write("chart/templates/app.yaml", a.manifests())
		p.write("chart/templates/settings.yaml", settingsMap("{{.Values.word}}"))
	}
	a.setVersion(p, version)
}

func settingsMap(word string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {WORD: '" + word + "'}\n"
}

func (a soakApp) setVersion(p *project, version appVersion) {
	p.save("app/source", version.source)
	switch a.packaging {
	case "plain":
		p.save("k8s/settings.yaml", settingsMap(version.config))
	case "kustomize":
		p.save("k8s/settings.env", "WORD="+version.config)
	case "helm":
		p.save("chart/values.yaml", "word: "+version.config)
	}
}

// save replaces a file in one step, if its content differs, so that a dev loop sees exactly one change.
func (p *project) save(name, content string) {
	path := filepath.Join(p.dir, name)
	if before, err := os.ReadFile(path); err == nil && string(before) == content {
		return
	}
	draft := filepath.Join(p.TempDir(), "draft")
	p.check(os.WriteFile(draft, []byte(content), 0o644))
	p.check(os.Rename(draft, path))
}

func (a soakApp) config() string {
	config := "apiVersion: verify/v1\nbuild: {tagPolicy: {sha256: {}}, artifacts: [{image: app, context: app}]}\n"
	switch {
	case a.packaging == "plain":
		config += "manifests: {rawYaml: [k8s/*.yaml]}\n"
	case a.packaging == "kustomize":
		config += "manifests: {kustomize: {paths: [k8s]}}\n"
	case a.takesImageAsValue:
		const values = "setValueTemplates: {image: '{{.IMAGE_FULLY_QUALIFIED_app}}'}"
		config += "deploy: {helm: {releases: [{name: web, chartPath: chart, " + values + "}]}}\n"
	default:
		config += "deploy: {helm: {releases: [{name: web, chartPath: chart}]}}\n"
	}
	// A test passes on any answer. So only verify stands between a stale pod and a pass, and only the witness knows what answered.
	const tries = `for try in $(seq 20); do %s && exit; sleep 0.5; done; exit 1`
	switch a.test {
	case "job":
		script := fmt.Sprintf(tries, `answer=$(timeout 3 wget -qO- http://web) && wget -qO- "$WITNESS?answer=$answer"`)
		return config + "defaults: {container: {image: 'busybox:1.35'}, executionMode: {kubernetesCluster: {}}}\nverify:\n" +
			entry("check", script)
	case "forward":
		script := fmt.Sprintf(tries, `answer=$(curl -fsS -m 5 "$WEB") && curl -fsS "$WITNESS?answer=$answer"`)
		config += "setup: [{forward: {resource: service/web, port: 80, as: WEB}}]\n"
		return config + "verify: [{name: check, host: {command: [sh, -c, '" + script + "']}}]\n"
	default:
		return config + "verify: [{name: check, host: {command: [sh, -c, '" + fmt.Sprintf(tries, `curl -fsS "$WITNESS"`) + "']}}]\n"
	}
}

const (
	serverLabels   = "{app: web, part: server}"
	serverSelector = "app=web,part=server"
)

func (a soakApp) manifests() string {
	documents := []string{
		a.workload(),
		"{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: " + serverLabels + ", ports: [{port: 80, targetPort: 8080}]}}",
	}
	if a.hasMigration {
		documents = append(documents, a.migration())
	}
	if a.hasClusterRole {
		documents = append(documents, "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NAMESPACE}}")
	}
	// A chart cannot take over an object that exists.
	if a.packaging != "helm" {
		documents = append(documents, "{apiVersion: v1, kind: ConfigMap, metadata: {name: "+sharedName+"}, data: {added: x}}")
	}
	return "---\n" + strings.Join(documents, "\n---\n") + "\n"
}

// podSpec has one container, which writes its version to a file and then runs a command.
func (a soakApp) podSpec(file, command, containerFields, podFields string) string {
	image := "app"
	if a.takesImageAsValue {
		image = "{{.Values.image}}"
	}
	word := "$WORD"
	if a.mountsConfig {
		word = "`cat /settings/WORD`"
		containerFields += "volumeMounts: [{name: settings, mountPath: /settings}]"
		podFields += "volumes: [{name: settings, configMap: {name: settings}}], "
	} else {
		containerFields += "envFrom: [{configMapRef: {name: settings}}]"
	}
	script := fmt.Sprintf("printf %%s `cat /source`_%s >%s; %s", word, file, command)
	return fmt.Sprintf("{terminationGracePeriodSeconds: %d, automountServiceAccountToken: false, %s"+
		"containers: [{name: main, image: '%s', command: [sh, -c, '%s'], %s}]}", a.grace, podFields, image, script, containerFields)
}

func (a soakApp) workload() string {
	pod := a.podSpec("/tmp/index.html", "exec httpd -f -p 8080 -h /tmp", "readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}, ", "")
	if a.kind == "Pod" {
		return "apiVersion: v1\nkind: Pod\nmetadata: {name: web, labels: " + serverLabels + "}\nspec: " + pod
	}
	text := fmt.Sprintf("apiVersion: apps/v1\nkind: %s\nmetadata: {name: web}\nspec:\n  replicas: %d\n  selector: {matchLabels: %s}\n"+
		"  template: {metadata: {labels: %[3]s}, spec: %s}", a.kind, a.replicas, serverLabels, pod)
	if a.kind == "StatefulSet" {
		text += "\n  serviceName: web"
	}
	return text
}

// migration leaves its version in its pod's status. In a chart it is a hook, since Helm cannot change a Job.
func (a soakApp) migration() string {
	annotations := "{}"
	if a.packaging == "helm" {
		annotations = "{helm.sh/hook: 'post-install,post-upgrade'}"
	}
	pod := a.podSpec("/dev/termination-log", "true", "", "restartPolicy: Never, ")
	return "apiVersion: batch/v1\nkind: Job\nmetadata: {name: migrate, annotations: " + annotations + "}\n" +
		"spec: {template: {metadata: {labels: {part: migration}}, spec: " + pod + "}}"
}
