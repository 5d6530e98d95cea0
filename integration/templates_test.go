//go:build integration

package integration

import (
	"os"
	"testing"
)

func TestATemplateIsEvaluatedOnceWhenItsVariablesExist(t *testing.T) {
	p := newProject(t)
	p.env = []string{"PATH=" + os.Getenv("PATH")}
	p.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: db}, data: {address: 'db:5432'}}")
	p.write("port-5432.yaml", `{apiVersion: v1, kind: ConfigMap, metadata: {name: {{index (splitList ":" .ADDRESS) 0}}-copy}}`)
	p.write("verify.yaml", `
		apiVersion: verify/v1
		setup:
		  - get: {resource: configmap/db, jsonPath: .data.address, as: ADDRESS}
		  - create: 'port-{{index (splitList ":" .ADDRESS) 1}}.yaml'
		verify:
		  - name: "setup:db"
		    shards: 2
		    host:
		      command: [sh, -c, 'test $PORT = 5432']
		      env:
		        PORT: '{{index (splitList ":" .ADDRESS) 1}}'
		        EARLY: '{{cmd "sh" "-c" "echo early >>calls"}}'
		        LATE: '{{cmd "sh" "-c" "echo $0 >>calls" .ADDRESS}}'`)
	p.run(0, "--repeat=2").says("created configmap/db-copy")
	p.wantMatches(p.read("calls"), "^early\ndb:5432\n$")
}
