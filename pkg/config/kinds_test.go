package config

import (
	"fmt"
	"testing"
)

func configWith(text string) files { return files{"verify.yaml": "apiVersion: verify/v1\n" + text} }

func TestSlipsInATestsKind(t *testing.T) {
	for fields, want := range map[string]string{
		"http: {service: a}, host: {command: [a]}":                       "http does not apply to a test that runs on the host",
		"http: {service: a}, in: cluster":                                "in does not apply to a test that makes a request",
		"http: {service: a}, shards: 2":                                  "shards does not apply",
		"http: {service: a, url: 'http://a'}":                            "either service or url",
		"http: {service: 'a:80'}":                                        "its port goes under port",
		"http: {service: a, path: health}":                               "must begin with /",
		"http: {service: a, expect: {json: }}":                           "json has no value",
		"assert: []":                                                     "at least one assertion",
		"assert: [{absent: true}]":                                       "needs a resource, a selector or a file",
		"assert: [{resource: pod/a, match: }]":                           "match has no value",
		"assert: [{resource: pod/, absent: true}]":                       "not of the form KIND/NAME",
		"assert: [{resource: pods, selector: ''}]":                       "the selector is empty",
		"assert: [{resource: pods, any: true, count: 1}]":                "at most one of absent, count and any",
		"assert: [{file: a.yaml, resource: pods}]":                       "a file takes the place of",
		"refused: {file: a.yaml}":                                        "refused needs a message",
		"goTest: {}, container: {image: a}":                              "goTest sets the container's image",
		"container: {image: a}, within: 1s":                              "within does not apply",
		"container: {image: a}, in: cluster, executionMode: {local: {}}": "`in: cluster` contradicts executionMode.local",
		"container: {image: a}, matrix: {A: []}":                         "A has no values",
		"container: {image: a}, matrix: {A: [x, x]}":                     `A lists "x" twice`,
		"container: {image: a}, matrix: {A: [x+y, x], B: [z, y+z]}":      "t@x+y+z",
		"container: {image: a}, services: {db: {image: a}}":              "needs a port or a readinessProbe",
		"container: {image: a}, services: {my_db: {image: a, port: 1}}":  "cannot be a host's name",
	} {
		_, err := configWith("verify: [{name: t, "+fields+"}]").load(t, Options{})
		wantError(t, err, "verify.yaml:2:", want)
	}
}

func TestATestTakesTheDefaultsOfItsKind(t *testing.T) {
	tests := configWith(`
defaults: {in: cluster, within: 5s, container: {image: base, workingDir: /w}, http: {service: shop, port: 80}}
verify:
  - {name: service, http: {path: /}}
  - {name: address, http: {url: "http://a"}}
  - {name: go, goTest: {}}
  - {name: docker, in: docker, container: {command: [a]}}`).mustLoad(t, Options{}).Tests

	service, address, goTest, docker := tests[0], tests[1], tests[2], tests[3]
	equal(t, "service", fmt.Sprint(service.HTTP.Service, service.Container == nil, service.Within > 0), "shoptrue true")
	equal(t, "address", address.HTTP.Service+address.HTTP.Port, "")
	equal(t, "Go", string(goTest.Container.JSON), `{"workingDir":"/w"}`)
	equal(t, "Docker", []bool{docker.HTTP == nil, docker.Within == 0, docker.ExecutionMode.KubernetesCluster == nil}, []bool{true, true, true})
}

func TestAMatrixGivesATestForEachCombination(t *testing.T) {
	tests := configWith(`
verify:
  - {name: api, matrix: {TENANT: [b, a], DB: [1.10, 17]}, host: {command: [a]}}
  - {name: after, needs: [api], host: {command: [a]}}`).mustLoad(t, Options{}).Tests

	equal(t, "needs", tests[len(tests)-1].Needs, []string{"api@b+1.10", "api@b+17", "api@a+1.10", "api@a+17"})
	equal(t, "variables", fmt.Sprint(tests[0].Variant[0].Name, tests[0].Variant[0].Value, tests[0].Variant[1].Value), "TENANTb1.10")
}

func TestServicesStartInTheirWrittenOrder(t *testing.T) {
	test := configWith(`
defaults: {services: {queue: {image: q, port: 1}}}
verify:
  - name: t
    container: {image: a}
    services: {queue: null, db: {image: d, port: 5432}, cache: {image: c, readinessProbe: {exec: {command: [ping]}}}}`).
		mustLoad(t, Options{}).Tests[0]

	var got []string
	for _, container := range test.ServiceContainers() {
		got = append(got, fmt.Sprint(container.Name, " by port: ", container.ReadinessProbe.TCPSocket != nil))
	}
	equal(t, "services", got, []string{"db by port: true", "cache by port: false"})
}

func TestSlipsInTheApplicationsRules(t *testing.T) {
	_, err := configWith(`
application: {maxRestarts: -1, logsMustNotMatch: ["(", ""]}
verify: [{name: application, host: {command: [a]}}]`).load(t, Options{})
	wantError(t, err, "cannot be negative", "verify.yaml:3:51: ", "verify.yaml:3:56: ", "the name application is needed")
}
