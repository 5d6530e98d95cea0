package owner

import (
	"testing"

	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
)

func TestWhatAWorkloadNeeds(t *testing.T) {
	for _, c := range []struct {
		pod, kind string
		want      bool
	}{
		{"containers: [{envFrom: [{configMapRef: {name: x, optional: true}}]}]", "ConfigMap", true},
		{"containers: [{envFrom: [{configMapRef: {name: x}}]}]", "Secret", false},
		{"containers: [{name: x, envFrom: [{configMapRef: {name: other}}]}]", "ConfigMap", false},
		{"initContainers: [{env: [{valueFrom: {secretKeyRef: {name: x}}}]}]", "Secret", true},
		{"imagePullSecrets: [{name: x}]", "Secret", true},
		{"volumes: [{csi: {nodePublishSecretRef: {name: x}}}]", "Secret", true},
		{"volumes: [{persistentVolumeClaim: {claimName: x}}]", "PersistentVolumeClaim", true},
		{"serviceAccountName: x", "ServiceAccount", true},
	} {
		for _, workload := range []string{
			"{kind: Pod, spec: {" + c.pod + "}}",
			"{kind: Deployment, spec: {template: {spec: {" + c.pod + "}}}}",
			"{kind: CronJob, spec: {jobTemplate: {spec: {template: {spec: {" + c.pod + "}}}}}}",
		} {
			if got := manifest.Uses(parse(t, workload), c.kind, "x"); got != c.want {
				t.Errorf("%s uses %s/x: got %t", workload, c.kind, got)
			}
		}
	}
}

func TestWhoGetsWhatIsHandedOver(t *testing.T) {
	ours := dependant{marks: madeFor(marks.UntilDeleted, "shop", marks.Owner())}
	for name, c := range map[string]struct {
		dependants []dependant
		want       marks.Marks
	}{
		"this project's deploy":    {[]dependant{ours}, marks.Marks{Lifetime: marks.UntilDeleted, Project: "shop"}},
		"another project's deploy": {[]dependant{{marks: madeFor(marks.UntilDeleted, "bank", "")}}, marks.Marks{}},
		"ours and someone else's":  {[]dependant{ours, {}}, marks.Marks{}},
	} {
		if got := thisRun.handingOver(c.dependants); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
