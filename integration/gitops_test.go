//go:build integration

package integration

import (
	"fmt"
	"strings"
	"sync"
	"time"
)

// Neither Argo nor Flux runs in the test cluster. These stand-ins write their objects' statuses in the order in which the
// controllers do, and pause wherever one of them could.

var gitOpsKinds = map[string]string{
	"Application": "argoproj.io", "Rollout": "argoproj.io",
	"Kustomization": "kustomize.toolkit.fluxcd.io", "HelmRelease": "helm.toolkit.fluxcd.io",
}

var definingGitOpsKinds sync.Mutex

// defineGitOpsKinds leaves the definitions in the throwaway cluster, since tests that run side by side share them.
func (p *project) defineGitOpsKinds() {
	p.needsLocalNode()
	definingGitOpsKinds.Lock()
	defer definingGitOpsKinds.Unlock()
	defined := p.kubectl("get", "crds", "-o", "name")
	for kind, group := range gitOpsKinds {
		plural := strings.ToLower(kind) + "s"
		if strings.Contains(defined, plural+"."+group) {
			continue
		}
		p.write("definition.yaml", fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s.%s},
  spec: {group: %[2]s, scope: Namespaced, names: {kind: %s, plural: %[1]s}, versions: [{name: v1, served: true, storage: true,
    subresources: {status: {}},
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, plural, group, kind))
		p.kubectl("apply", "-f", p.dir+"/definition.yaml")
		p.await("the kind to be served", func() bool { return strings.Contains(p.kubectl("api-resources", "--api-group", group), plural) })
	}
}

func (p *project) setStatus(object, status string) {
	p.Helper()
	p.kubectl("patch", object, "--subresource=status", "--type=merge", "-p", `{"status": `+p.text(status)+`}`)
}

// version is one of an application whose image answers with its own tag.
type version struct{ image, commit string }

// publishVersions pushes v0 and so on.
func (p *project) publishVersions(count int) (versions []version) {
	p.withBuildTools()
	for i := range count {
		image := fmt.Sprintf("localhost:5000/%s/shop:v%d", p.namespace, i)
		// Tests that built the same image would remove it from under each other.
		p.write("Dockerfile", fmt.Sprintf("FROM busybox:1.35\nENV WORD=v%d OWNER=%s", i, p.namespace))
		p.shell(p.dir, "DOCKER_BUILDKIT=0 docker build -q -t $IMAGE . && docker push -q $IMAGE && docker rmi $IMAGE", "IMAGE="+image)
		versions = append(versions, version{image: image, commit: strings.Repeat(fmt.Sprintf("%dabc", i), 10)})
	}
	return versions
}

func (v version) word() string { return v.image[strings.LastIndex(v.image, ":")+1:] }

// deployer rolls versions out as someone else would.
type deployer struct {
	// target is what a gate waits for, and hasRevision says that it can wait for a commit.
	target      string
	hasRevision bool
	// object is created first, if there is one.
	object string
	// rollOut returns once the controller has nothing more to do, which may be before the pods are ready.
	rollOut func(p *project, to version, pause func())
}

func (p *project) applyAs(manager, manifest string) {
	p.write("applied.yaml", manifest)
	p.kubectl("apply", "--server-side", "--force-conflicts", "--field-manager", manager, "-f", p.dir+"/applied.yaml")
}

func (v version) deployment() string { return wordServer("Deployment", "web", "image: "+v.image) }

func fluxReady(status string) string {
	return `"observedGeneration": 1, "conditions": [{"type": "Ready", "observedGeneration": 1, "reason": "Any", "status": "` + status + `"}]`
}

var deployers = map[string]deployer{
	"kubectl": {target: "deployment/web", rollOut: func(p *project, to version, _ func()) { p.applyAs("kubectl", to.deployment()) }},
	"Argo CD": {
		target: "application/shop", hasRevision: true,
		object: "{apiVersion: argoproj.io/v1, kind: Application, metadata: {name: shop}, spec: {destination: {name: in-cluster}}}",
		rollOut: func(p *project, to version, pause func()) {
			const resources = `"resources": [{"group": "apps", "kind": "Deployment", "namespace": "$NAMESPACE", "name": "web"},
				{"kind": "Service", "namespace": "$NAMESPACE", "name": "web"}]`
			// Its health is still that of the earlier revision, even once it is Synced.
			p.setStatus("application/shop", `{"sync": {"status": "OutOfSync", "revision": "`+to.commit+`"}, "health": {"status": "Healthy"}}`)
			pause()
			p.setStatus("application/shop", `{"operationState": {"phase": "Running"}, `+resources+`}`)
			p.applyAs("argocd-controller", to.deployment())
			p.setStatus("application/shop", `{"operationState": {"phase": "Succeeded"}, "sync": {"status": "Synced"}}`)
		},
	},
	"a Kustomization": {
		target: "kustomization/shop", hasRevision: true,
		object: "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: shop}, spec: {}}",
		rollOut: func(p *project, to version, pause func()) {
			revision := `"main@sha1:` + to.commit + `"`
			p.setStatus("kustomization/shop", `{"lastAttemptedRevision": `+revision+`}`)
			pause()
			p.applyAs("kustomize-controller", to.deployment())
			// Without spec.wait, it is Ready as soon as it has applied.
			p.setStatus("kustomization/shop", `{"lastAppliedRevision": `+revision+`, `+fluxReady("True")+`,
				"inventory": {"entries": [{"id": "$NAMESPACE_web_apps_Deployment"}, {"id": "$NAMESPACE_web__Service"}]}}`)
		},
	},
	"a HelmRelease": {
		target: "helmrelease/shop", hasRevision: true,
		object: "{apiVersion: helm.toolkit.fluxcd.io/v1, kind: HelmRelease, metadata: {name: shop}, spec: {}}",
		rollOut: func(p *project, to version, pause func()) {
			chartVersion := `"1.0.0+` + to.commit[:12] + `"`
			p.setStatus("helmrelease/shop", `{"lastAttemptedRevision": `+chartVersion+`, `+fluxReady("Unknown")+`}`)
			pause()
			const labels = "metadata: {name: web, labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: $NAMESPACE}}"
			p.applyAs("helm-controller", strings.ReplaceAll(to.deployment(), "metadata: {name: web}", labels))
			p.setStatus("helmrelease/shop", `{"history": [{"chartVersion": `+chartVersion+`, "status": "deployed"}], `+fluxReady("True")+`}`)
		},
	},
	"Argo Rollouts": {target: "rollout/web", rollOut: rollOutBlueGreen},
}

// rollOutBlueGreen is Healthy while the earlier revision's pods still run, as a Rollout is during its scaleDownDelaySeconds.
func rollOutBlueGreen(p *project, to version, pause func()) {
	rollout := strings.Replace(to.deployment(), "apps/v1\nkind: Deployment", "argoproj.io/v1\nkind: Rollout", 1)
	p.applyAs("kubectl", rollout)
	pause()
	hash := fmt.Sprintf("%s-%x", to.word(), time.Now().UnixMilli())
	status := `{"observedGeneration": "` + p.field("rollout/web", ".metadata.generation") + `", "currentPodHash": "` + hash + `", "phase": `
	p.setStatus("rollout/web", status+`"Progressing"}`)

	owner := "{apiVersion: argoproj.io/v1, kind: Rollout, name: web, controller: true, uid: " + p.field("rollout/web", ".metadata.uid") + "}"
	set, _, _ := strings.Cut(wordServer("ReplicaSet", "web", "image: "+to.image), "---")
	set = strings.Replace(set, "metadata: {name: web}",
		"metadata: {name: web-"+hash+", labels: {revision: "+hash+"}, ownerReferences: ["+owner+"]}", 1)
	p.applyAs("rollouts-controller", strings.ReplaceAll(set, "app: web,", "app: web, rollouts-pod-template-hash: "+hash+","))
	p.await("the new pod", func() bool { return p.field("replicaset/web-"+hash, ".status.readyReplicas") == "1" })
	p.setStatus("rollout/web", status+`"Healthy"}`)
	pause()
	p.kubectl("delete", "replicasets", "-l", "revision!="+hash, "--wait=false")
}
