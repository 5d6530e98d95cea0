//go:build integration

package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// eachHelm runs a test under Helm 3 and under Helm 4, in a project that has the beginning of a chart.
func eachHelm(t *testing.T, test func(p *project, isHelm3 bool)) {
	t.Parallel()
	for _, version := range []string{"helm3", "helm4"} {
		t.Run(version, func(t *testing.T) {
			p := newProject(t)
			p.needsLocalNode()
			p.env = []string{"PATH=" + os.Getenv("VERIFY_TEST_TOOLS") + "/" + version + "/bin:/usr/bin:/bin", "HELM_PLUGINS=" + p.dir + "/plugins"}
			p.write("chart/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}")
			test(p, version == "helm3")
		})
	}
}

func (p *project) configures(stanza string) {
	p.write("verify.yaml", "apiVersion: verify/v1\nverify: [{name: check, host: {command: [/bin/true]}}]\n"+p.text(stanza))
}

const chartApp = "deploy: {helm: {releases: [{name: r, chartPath: chart}]}}"

func configMap(name, word string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%[1]s: %s}}\n", name, word)
}

// jobThatRuns has more of its metadata in fields.
func jobThatRuns(name, fields, container string) string {
	return "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: " + name + ", " + fields + "}, spec: {backoffLimit: 0, " +
		"template: {spec: {restartPolicy: Never, containers: [{name: c, " + container + "}]}}}}\n"
}

func TestTheUsersPostRendererIsChained(t *testing.T) {
	eachHelm(t, func(p *project, isHelm3 bool) {
		p.write("chart/templates/all.yaml", `
			apiVersion: v1
			kind: List
			items:
			  - {apiVersion: v1, kind: PodTemplate, metadata: {name: t, labels: &labels {state: plain}},
			     template: {spec: {containers: [{name: c, image: plain}]}}}
			  - {apiVersion: v1, kind: ConfigMap, metadata: {name: c, labels: *labels}}`)
		p.write("edit", "#!/bin/sh\n[ $1 != refuse ] && exec sed s/plain/$1/g")
		p.check(os.Chmod(filepath.Join(p.dir, "edit"), 0o755))
		renderer := "./edit"
		if !isHelm3 {
			renderer = "edit"
			p.write("plugins/edit/plugin.yaml", "{apiVersion: v1, type: postrenderer/v1, name: edit, version: 1.0.0, runtime: subprocess, "+
				"runtimeConfig: {platformCommand: [{command: "+p.dir+"/edit}]}}")
		}
		withFlags := func(flags string) {
			p.configures("deploy: {helm: {releases: [{name: r, chartPath: chart}], flags: {" + strings.ReplaceAll(flags, "EDIT", renderer) + "}}}")
		}
		deployed := func() string {
			return p.kubectl("get", "podtemplate/t", "-o", "jsonpath={.metadata.labels.state} {..image}")
		}

		withFlags("install: [--post-renderer, EDIT, --post-renderer-args, app], upgrade: [--post-renderer-args=next, --post-renderer=EDIT]")
		p.run(0, "deploy", "--images=app=busybox:1.35").never("warning")
		p.wantMatches(deployed(), "^app busybox:1.35$")
		p.run(0, "deploy", "--images=nexus=busybox:1.35").says(`warning: image nexus: no manifest.*did you mean "next"`)
		p.wantMatches(deployed(), "^next next$")

		// To render, Helm runs the post-renderer by itself, and Helm 4 then fails on an alias between the items of a List.
		p.write("chart/templates/all.yaml", strings.ReplaceAll(p.read("chart/templates/all.yaml"), "*labels", "{state: plain}"))
		withFlags("global: [--post-renderer=EDIT, --post-renderer-args=app]")
		p.wantMatches(p.run(0, "render", "--images=app=busybox:1.35").stdout.String(), "state: app", "image: busybox:1.35")
		withFlags("global: [--post-renderer=EDIT, --post-renderer-args=refuse]")
		p.run(3, "deploy").says("the post-renderer " + renderer + " failed")
		p.wantMatches(deployed(), "^next next$")
	})
}

func TestAHookNeverRunsAnImageThatShouldBeReplaced(t *testing.T) {
	eachHelm(t, func(p *project, isHelm3 bool) {
		p.write("chart/templates/all.yaml", jobThatRuns("hook", "annotations: {helm.sh/hook: pre-install}", "image: app, command: ['true']"))
		p.configures(chartApp)
		if isHelm3 {
			p.run(3, "run", "--images=app=busybox:1.35").says("Job hook, a hook of release r, names the image app")
		} else {
			p.run(0, "run", "--images=app=busybox:1.35").never("warning")
		}
		p.wantApplication()
	})
}

func TestChangedConfigRollsThePodsThatReadIt(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	reader := func(name string, configs ...string) string {
		from := "envFrom: [{configMapRef: {name: " + strings.Join(configs, "}}, {configMapRef: {name: ") + "}}]"
		return "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name + "}, " +
			"spec: {selector: {matchLabels: {app: " + name + "}}, " +
			"template: {metadata: {labels: {app: " + name + "}}, spec: {terminationGracePeriodSeconds: 0, " +
			"containers: [{name: c, image: 'busybox:1.35', command: [sh, -c, 'echo $own $plain $step; exec sleep 999'], " + from + "}]}}}}\n"
	}
	p.write("chart/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}")
	p.configures(chartApp + "\n" + rawApp + "\nsetup: [{apply: step.yaml}]")
	runsWith := func(own, plain, step string) {
		p.write("chart/templates/all.yaml", configMap("own", own)+reader("of-chart", "own", "plain"))
		p.write("app.yaml", configMap("plain", plain)+reader("of-module", "own"))
		p.write("step.yaml", configMap("step", step)+reader("of-step", "own", "step"))
		// A deployment has no other check of its pods behind it.
		p.run(0, "deploy")
		p.wantMatches(p.kubectl("logs", "deployment/of-chart"), "^"+own+" "+plain+`\s*$`)
		p.wantMatches(p.kubectl("logs", "deployment/of-module"), "^"+own+`\s*$`)
	}
	runsWith("a", "a", "a")
	runsWith("b", "a", "a")
	runsWith("b", "b", "a")

	generations := func() string { return p.kubectl("get", "deployments", "-o", "jsonpath={..generation}") }
	before := generations()
	runsWith("b", "b", "a")
	p.wantMatches(generations(), "^"+before+"$")

	// What a step finds in place stays, so it can be looked at afterwards.
	p.apply(configMap("step", "old") + reader("of-step", "own", "step"))
	p.run(0, "run")
	p.wantMatches(p.kubectl("logs", "deployment/of-step"), `^b a\s*$`)
}

func TestAChartsJobRunsAgainWithNewConfig(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		migrates := func(command string) {
			p.write("chart/templates/all.yaml", configMap("script", "'"+command+"'")+
				jobThatRuns("migrate", "", "image: 'busybox:1.35', command: [sh, -c, $script], envFrom: [{configMapRef: {name: script}}]"))
		}
		p.configures(chartApp)
		migrates("true")
		p.run(0, "deploy")
		p.run(0, "run").never("replacing")
		migrates("false")
		p.run(3, "run").says("replacing job/migrate, whose config has changed", "job/migrate has failed")
		p.run(0, "delete")

		migrates("true")
		install := exec.Command("/bin/sh", "-c", "helm install -n "+p.namespace+" r chart")
		install.Dir, install.Env = p.dir, append(os.Environ(), p.env...)
		p.check(install.Run())
		migrates("false")
		p.run(3, "run").says("job/migrate has to run again, as its config has changed, but release r was not installed by")
		migrates("true")
		p.run(0, "run").never("replacing")
	})
}

func TestAnEphemeralNamespaceStandsInForTheOneThatIsNamed(t *testing.T) {
	eachHelm(t, func(p *project, isHelm3 bool) {
		named := func(name string) string {
			return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + ", namespace: $NAMESPACE}, data: {word: candidate}}\n"
		}
		ephemeral := []string{"run", "-n", "", "--ephemeral-namespace"}
		p.apply(strings.ReplaceAll(named("plain"), "candidate", "live"))
		p.write("app.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: $NAMESPACE, labels: {moved: 'yes'}}}\n"+named("plain"))
		p.write("chart/templates/all.yaml", named("chart"))
		p.write("step.yaml", named("step"))
		p.configures(chartApp + "\n" + rawApp + `
setup:
  - apply: step.yaml
  - get: {resource: configmaps, selector: "!none", namespace: $NAMESPACE, jsonPath: "{.metadata.name}"}
  - get: {resource: namespace/$NAMESPACE, jsonPath: "{.metadata.labels.moved}"}
  - delete: {resource: configmap/plain, namespace: $NAMESPACE}`)
		p.run(0, ephemeral...).says("chart (kube-root-ca.crt )?plain step", ": yes").never("warning")

		p.write("chart/templates/all.yaml", strings.ReplaceAll(named("chart"), "$NAMESPACE", "$NAMESPACE-second"))
		p.run(3, ephemeral...).says("can replace only one namespace")
		if isHelm3 {
			p.write("chart/templates/all.yaml", named("hook, annotations: {helm.sh/hook: pre-install}"))
			p.run(3, ephemeral...).says("Helm 3 does not let --ephemeral-namespace move a hook")
		}
		p.write("step.yaml", strings.ReplaceAll(named("step"), "$NAMESPACE", "$NAMESPACE-second"))
		p.run(2, ephemeral...).says("can replace only one namespace")

		p.write("chart/templates/all.yaml", configMap("chart", "a"))
		p.write("job.yaml", jobThatRuns("j", "namespace: $NAMESPACE", "image: 'busybox:1.35', command: ['true']"))
		p.write("verify.yaml", `
			apiVersion: verify/v1
			deploy: {helm: {releases: [{name: r, chartPath: chart, namespace: $NAMESPACE}]}}
			setup: [{get: {resource: configmap/chart, namespace: $NAMESPACE}}]
			verify: [{name: check, executionMode: {kubernetesCluster: {jobManifestPath: job.yaml}}}]`)
		p.run(0, ephemeral...).never("warning|" + p.namespace)

		p.wantApplication("configmap/plain")
		p.wantMatches(p.kubectl("get", "configmap/plain", "namespace/"+p.namespace, "-o", "jsonpath={..word}{..moved}"), "^live$")
	})
}

func TestAnEphemeralNamespaceTakesNoBindingFromTheRealOne(t *testing.T) {
	p := newProject(t)
	const binding = `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: $NAMESPACE},
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: $NAMESPACE-none},
		subjects: [{kind: ServiceAccount, name: app, namespace: $NAMESPACE}]}`
	text := strings.ReplaceAll(binding, "\n\t\t", " ")
	p.apply(text)
	defer p.kubectl("delete", "clusterrolebinding", p.namespace)
	p.write("app.yaml", "---\n"+text+"\n---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: app, namespace: $NAMESPACE}}")
	p.configures(rawApp)
	p.run(3, "run", "-n", "", "--ephemeral-namespace").says("exists and serves namespace " + p.namespace)
	p.wantMatches(p.kubectl("get", "clusterrolebinding", p.namespace, "-o", "jsonpath={.subjects[0].namespace}"), "^"+p.namespace+"$")
}
