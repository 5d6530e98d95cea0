//go:build integration

package integration

import "testing"

// repeating is a Deployment without pods. fields are more of its container's.
func repeating(fields string) string {
	return "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 0, selector: {matchLabels: {app: web}}, " +
		"template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: 'busybox:1.35', " + fields + "}]}}}}\n"
}

func twice(last string) string {
	return "env: [{name: A, value: first}, {name: A, value: " + last + "}], " +
		"ports: [{name: http, containerPort: 80}, {name: metrics, containerPort: 80}]"
}

const (
	variableWarning = `warning: deployment/web: container "c" lists the variable A more than once`
	portWarning     = `warning: deployment/web: container "c" lists port 80/TCP more than once`
	// repeatedFields are those of the container that the tests compare.
	repeatedFields = ".spec..env[*].value}|{.spec..ports[*].name}|{.spec..args[*]"
)

func (p *project) wantRepeats(file string) {
	p.write(file, repeating(twice("second")+", args: [old]"))
	p.run(0, "deploy").says(variableWarning, portWarning)
	p.wantField("deployment/web", repeatedFields, "first second|http metrics|old")
	p.run(0, "deploy").says(variableWarning, portWarning)
	p.wantField("deployment/web", ".metadata.generation", "1")

	p.write(file, repeating(twice("third")))
	p.run(0, "deploy")
	p.wantField("deployment/web", repeatedFields, "first third|http metrics|")

	p.write(file, repeating("env: [{name: A, value: third}], ports: [{name: metrics, containerPort: 80}]"))
	p.run(0, "deploy").never("warning")
	p.wantField("deployment/web", repeatedFields, "third|metrics|")
	p.write(file, repeating(twice("again")))
	p.run(0, "deploy")
	p.wantField("deployment/web", repeatedFields, "first again|http metrics|")
}

func TestRepeatedVariablesAndPortsAreDeployed(t *testing.T) {
	p := newProject(t)
	p.hosts(rawApp)
	p.wantRepeats("app.yaml")
	p.write("app.yaml", repeating("args: [none]"))
	p.run(0, "deploy")
	p.wantField("deployment/web", repeatedFields, "||none")
}

func TestRepeatedVariablesAndPortsInAChart(t *testing.T) {
	eachHelm(t, func(p *project, _ bool) {
		p.configures(chartApp)
		p.wantRepeats("chart/templates/all.yaml")
	})
}

func TestRepeatsInStepsMeanWhatTheyMeanToKubectl(t *testing.T) {
	p := newProject(t)
	p.write("web.yaml", repeating(twice("kubectl")))
	p.kubectl("apply", "-f", p.dir+"/web.yaml")
	p.write("web.yaml", repeating(twice("step")))
	p.write("job.yaml", jobThatRuns("j", "", `image: 'busybox:1.35', command: [sh, -c, 'test "$A $B" = "a:b a"'], `+
		`env: [{name: A, value: a}, {name: B, value: $(A)}, {name: A, value: "$(A):b"}]`))
	p.hosts("setup: [{apply: web.yaml}, {create: job.yaml}, {apply: job.yaml}]")
	p.run(0).says(variableWarning, portWarning, "job/j: .* the variable A more than once").never("replacing")
	p.wantField("deployment/web", repeatedFields, "first step|http metrics|")
}
