package warm

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/helper"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/k8sjob"
)

// testID tells the shards of a test apart.
type testID struct {
	name  string
	shard int
}

// description is the held Job that an attempt needs.
type description struct {
	test testID
	// key stands for all that is settled when the Job is created.
	key     string
	spec    executor.Test
	compose Compose
	// plan is a Job like it, which is never run.
	plan   *k8sjob.Plan
	target helper.Target
}

// describe fails for a test that cannot be held. It sets the target's build also then, if it can.
func describe(test executor.Test, compose Compose, round Round) (*description, error) {
	d := &description{test: testID{test.Name, test.Shard.Index}, spec: held(test), compose: compose}
	var err error
	if d.plan, err = compose(d.spec); err != nil {
		return d, err
	}
	own := *d.plan.DecidingContainers()[0]
	d.target = helper.Target{Container: own, Build: round.BuildOf(own.Image), Shipped: placesOf(test)}
	if err := errors.Join(round.Helper.Unusable(), check(test, d.plan), d.target.Check(d.pod())); err != nil {
		return d, err
	}
	for _, mount := range own.VolumeMounts {
		if slices.ContainsFunc(d.target.Shipped, func(place helper.Place) bool { return overlaps(place.Path, mount.MountPath) }) {
			return d, errors.New("it has a volume or outputs among its files")
		}
	}
	text, err := json.Marshal(d.plan.Job)
	// The name is random, and is also part of that of the Job's Secret.
	nameless := strings.ReplaceAll(string(text), d.plan.Job.Name, "")
	d.key = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %q %v %s", nameless, test.Secrets, d.target.Shipped, d.target.Build.Version)))
	return d, err
}

func overlaps(a, b string) bool { return len(helper.Outermost([]string{a, b})) == 1 }

func placesOf(test executor.Test) []helper.Place {
	var places []helper.Place
	for _, shipment := range test.Shipments {
		place := helper.Place{Path: shipment.Target}
		if len(shipment.Files) == 1 && shipment.Files[0].Path == "." {
			place.IsFile, place.IsExecutable = true, shipment.Files[0].Executable
		}
		places = append(places, place)
	}
	return places
}

func (d *description) pod() *corev1.PodSpec { return &d.plan.Job.Spec.Template.Spec }

func (d *description) fits(s *slot) bool { return s.test == d.test && s.key == d.key }

// checkAhead says why the Job should not be created before its turn.
func (d *description) checkAhead(isBeforeDeployment bool) error {
	pod := d.pod()
	for _, volume := range pod.Volumes {
		if volume.PersistentVolumeClaim != nil || volume.CSI != nil || len(pod.ResourceClaims) > 0 {
			return errors.New("it would keep a claim from others")
		}
	}
	if isBeforeDeployment && len(d.spec.Services) > 0 {
		return errors.New("its services would start before the application")
	}
	if slices.ContainsFunc(slices.Concat(pod.InitContainers, pod.Containers), d.mayPullAnother) {
		return errors.New("its image's tag may move while it waits")
	}
	if account := pod.ServiceAccountName; isBeforeDeployment && (account != "" && account != "default" || len(pod.ImagePullSecrets) > 0) {
		return errors.New("its service account or pull secret may be yet to come")
	}
	return nil
}

// mayPullAnother reports whether a pod that starts later could get another image of the same name.
func (d *description) mayPullAnother(container corev1.Container) bool {
	name, err := reference.ParseDockerRef(container.Image)
	tagged, isTagged := name.(reference.Tagged)
	isBuilt := container.Image == d.target.Build.Reference && d.target.Build.Artifact != ""
	if err != nil || !isTagged || isBuilt {
		return false
	}
	return container.ImagePullPolicy == corev1.PullAlways || container.ImagePullPolicy == "" && tagged.Tag() == "latest"
}

// configVersions changes whenever a ConfigMap or Secret that the pod reads does. It fails if one of them cannot be read.
func (d *description) configVersions(ctx context.Context, client objects.Client) (string, error) {
	job, err := objects.From(d.plan.Job)
	if err != nil {
		return "", err
	}
	namespace, core := d.plan.Job.Namespace, client.Typed.CoreV1()
	var versions []string
	for _, name := range manifest.ConfigsNamedBy(job) {
		kind, own, _ := strings.Cut(name, "/")
		// The Job's own Secret is in the key.
		if strings.HasPrefix(own, d.plan.Job.Name) {
			continue
		}
		found, err := objects.Call(ctx, client, "read "+name, func(ctx context.Context) (metav1.Object, error) {
			if kind == "Secret" {
				return core.Secrets(namespace).Get(ctx, own, metav1.GetOptions{})
			}
			return core.ConfigMaps(namespace).Get(ctx, own, metav1.GetOptions{})
		})
		if err != nil {
			return "", err
		}
		versions = append(versions, found.GetResourceVersion())
	}
	return strings.Join(versions, " "), nil
}
