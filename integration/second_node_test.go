//go:build integration

package integration

import (
	"os"
	"testing"
)

const (
	secondNode = "verify-two-nodes-2"
	// onSecondNode is the fields of a pod that runs there.
	onSecondNode = "nodeSelector: {kubernetes.io/hostname: " + secondNode + "}, tolerations: [{key: second-node, operator: Exists}]"
	// nodeVariable gives a container the name of its node.
	nodeVariable = "{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}"
)

// needsSecondNode skips a test unless `make test-nodes` runs it.
func (p *project) needsSecondNode() (stateDir string) {
	stateDir = p.needsLocalNode() + "-2"
	if _, err := os.Stat(stateDir); err != nil {
		p.Skip("needs the cluster with two nodes")
	}
	return stateDir
}

func TestSecondNodeRunsATestOfAnApplicationOnTheFirst(t *testing.T) {
	p := buildProject(t)
	p.needsSecondNode()
	p.write("app/Dockerfile", fromBusybox+"\nCOPY word /www/\n"+`CMD ["httpd", "-f", "-p", "8080", "-h", "/www"]`)
	p.write("app.yaml", `
		apiVersion: apps/v1
		kind: Deployment
		metadata: {name: app}
		spec:
		  selector: {matchLabels: {app: app}}
		  template:
		    metadata: {labels: {app: app}}
		    spec:
		      terminationGracePeriodSeconds: 0
		      containers: [{name: app, image: app, readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}}]
		---
		{apiVersion: v1, kind: Service, metadata: {name: app}, spec: {selector: {app: app}, ports: [{port: 8080}]}}`)
	p.write("verify.yaml", `
		apiVersion: verify/v1
		build: {artifacts: [{image: app, context: app}]}
		manifests: {rawYaml: [app.yaml]}
		verify:
		  - name: check
		    executionMode: {kubernetesCluster: {}}
		    pod: {`+onSecondNode+`}
		    container:
		      image: app
		      env: [`+nodeVariable+`]
		      command: [sh, -c, 'echo $NODE; cat /www/word; until timeout 5 wget -qO- app:8080/word 2>&-; do sleep 1; done']`)
	for _, word := range []string{"one", "two"} {
		p.write("app/word", word+"\n")
		p.run(0, "run").prints("check", secondNode, word, word)
	}
}

func TestSecondNodeGetsWhatKindLoads(t *testing.T) {
	p := buildProject(t)
	p.addKindNode("worker", p.needsSecondNode())
	p.asKindCluster()
	p.write("app/Dockerfile", fromBusybox+"\nCOPY word /\nCMD echo $NODE; cat /word")
	p.write("app/word", "$NAMESPACE")
	p.write("verify.yaml", `
		apiVersion: verify/v1
		build: {artifacts: [{image: $NAMESPACE, context: app}]}
		defaults: {executionMode: {kubernetesCluster: {}}, container: {image: $NAMESPACE, env: [`+nodeVariable+`]}}
		verify: [{name: first}, {name: second, pod: {`+onSecondNode+`}}]`)
	p.run(0).prints("first", "verify-two-nodes", p.namespace).prints("second", secondNode, p.namespace)
}
