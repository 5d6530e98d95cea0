//go:build integration

package integration

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

var capturing = flag.Bool("capture", false, "rewrite the fixtures of pkg/diag from what the cluster produces")

// diagnosed runs the config and wants that diagnosis. With -capture it keeps the
// Job, and saves what the cluster says of it as a fixture.
func (p *project) diagnosed(outcome, code string) *process {
	p.Helper()
	exitCode := map[string]int{"failed": 1, "error": 3}[outcome]
	if !*capturing {
		return p.run(exitCode, "--patience=3s").diagnoses(outcome, code)
	}
	r := p.start("--patience=3s", "--keep=always").exits(exitCode).diagnoses(outcome, code)
	p.capture(code, r.linesOf("check"))
	return r
}

func (p *project) capture(code string, lastLines []string) {
	jobs := must(p.client.BatchV1().Jobs(p.namespace).List(p.Context(), metav1.ListOptions{LabelSelector: "verify/run-id"})).Items
	if len(jobs) == 0 || p.Failed() {
		return
	}
	fixture := struct {
		Code      string         `json:"code"`
		LastLines []string       `json:"lastLines,omitempty"`
		Job       batchv1.Job    `json:"job"`
		Pod       *corev1.Pod    `json:"pod,omitempty"`
		Events    []corev1.Event `json:"events"`
	}{Code: code, LastLines: lastLines, Job: jobs[0]}
	// What no rule reads is left out, to keep the files short.
	trim := func(meta *metav1.ObjectMeta) {
		*meta = metav1.ObjectMeta{Name: meta.Name, Namespace: meta.Namespace, UID: meta.UID, ResourceVersion: meta.ResourceVersion}
	}
	trim(&fixture.Job.ObjectMeta)
	fixture.Job.Spec.Template, fixture.Job.Spec.Selector = corev1.PodTemplateSpec{}, nil
	for _, pod := range p.pods() {
		trim(&pod.ObjectMeta)
		fixture.Pod = &pod
	}
	for _, event := range must(p.client.CoreV1().Events(p.namespace).List(p.Context(), metav1.ListOptions{})).Items {
		trim(&event.ObjectMeta)
		fixture.Events = append(fixture.Events, event)
	}
	text := regexp.MustCompile(`/\S*/data/(kubelet|containerd)`).ReplaceAll(must(yaml.Marshal(fixture)), []byte("/var/lib/$1"))
	name := regexp.MustCompile(`\W+`).ReplaceAllString(filepath.Base(p.Name()), "-")
	p.check(os.WriteFile("../pkg/diag/testdata/captured/"+name+".yaml", text, 0o644))
}
