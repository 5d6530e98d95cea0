package owner

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
)

// handedOverLabel is on what a run has created and then left for a workload. By it, `verify delete` and later runs know the object.
const handedOverLabel = "verify/handed-over"

var (
	// neededKinds are those without which a pod may not start.
	neededKinds = []string{"ConfigMap", "Secret", "ServiceAccount", "PersistentVolumeClaim"}
	// workloadResources are where to look for workloads whose names are not known.
	workloadResources = []string{"deployments.apps", "statefulsets.apps", "daemonsets.apps", "cronjobs.batch", "jobs.batch", "pods"}
)

// handOverMark names the UID too, so that it means nothing on a copy.
func (id Identity) handOverMark(object manifest.Object) string {
	return fmt.Sprintf("v1_%.8x", sha256.Sum256([]byte(id.Project+"/"+string(object.GetUID()))))
}

// HasHandedOver reports whether a run of this project made that very object, and left it for a workload that stayed.
func (id Identity) HasHandedOver(object manifest.Object) bool {
	return object.GetLabels()[handedOverLabel] == id.handOverMark(object)
}

// dependant is a workload that outlasts the run, and uses something that the run created.
type dependant struct {
	// name names it in a sentence.
	name string
	// marks are its own, or those of its release.
	marks marks.Marks
}

// handingOver gives the marks of what stays for those workloads. `verify delete` may have it only if it takes all of them too.
func (id Identity) handingOver(dependants []dependant) marks.Marks {
	hasForeign := slices.ContainsFunc(dependants, func(d dependant) bool { return !id.HasDeployed(d.marks) })
	if hasForeign {
		return marks.Marks{}
	}
	return marks.Marks{Lifetime: marks.UntilDeleted, Project: id.Project}
}

// handOver gives up an object that this run created, if a workload which the run has updated and leaves refers to it.
func (o Owner) handOver(ctx context.Context, r objects.Ref, object manifest.Object, ignored map[Key]bool) (stays bool, err error) {
	if r.GroupVersionKind.Group != "" || !slices.Contains(neededKinds, r.Kind()) {
		return false, nil
	}
	dependants, err := o.dependantsOf(ctx, r, ignored)
	if err != nil {
		return false, fmt.Errorf("cannot tell whether a workload still needs it: %w", err)
	}
	if len(dependants) == 0 {
		return false, nil
	}
	s := ObjectSubject(r)
	err = s.untilUnchanged(ctx, o.Client, func() error {
		found, err := s.Look(ctx, o.Client)
		stays = found != nil && found.Object.GetUID() == object.GetUID() && found.Object.GetDeletionTimestamp() == nil
		if !stays {
			return err
		}
		annotations, labels := o.Identity.handingOver(dependants).For(r.Kind(), string(object.GetUID()))
		labels[handedOverLabel] = o.Identity.handOverMark(object)
		_, err = patchMetadata(ctx, o.Client, r, marks.Manager, metadataPatch{
			ResourceVersion: found.Object.GetResourceVersion(),
			Annotations:     setOrRemove(marks.AnnotationKeys, annotations),
			Labels:          setOrRemove(marks.LabelKeys, labels),
		})
		return err
	})
	if err != nil || !stays {
		return false, err
	}
	o.Holdings.drop(s.Key)
	o.Sink.Warnf("%s stays, because %s uses it and existed before this run", r, dependants[0].name)
	return true, nil
}

// dependantsOf looks among what the run holds and will not remove, as that is in the cluster now.
func (o Owner) dependantsOf(ctx context.Context, needed objects.Ref, ignored map[Key]bool) ([]dependant, error) {
	var dependants []dependant
	for _, s := range o.Holdings.all() {
		isRelease := s.Key.Kind == ReleaseKind
		isWorkloadNearby := s.Key.Namespace == needed.Namespace && manifest.HasPods(s.Key.Kind)
		if ignored[s.Key] || o.Ledger.Holds(s.Key) || !isRelease && !isWorkloadNearby {
			continue
		}
		found, err := s.Look(ctx, o.Client)
		if err != nil {
			return nil, err
		}
		if found == nil {
			continue
		}
		isDependant := manifest.Uses(found.Object, needed.Kind(), needed.Name)
		if isRelease {
			users, err := workloadsUsing(ctx, o.Client, needed)
			if err != nil {
				return nil, err
			}
			isDependant = slices.ContainsFunc(users, func(user manifest.Object) bool { return ReleaseKeyOf(user) == s.Key })
		}
		if isDependant {
			dependants = append(dependants, dependant{name: s.String(), marks: found.Marks})
		}
	}
	return dependants, nil
}

// ReleaseKeyOf is the key of the release that the object is a part of, as Helm has noted on it.
func ReleaseKeyOf(object manifest.Object) Key {
	annotations := object.GetAnnotations()
	return ReleaseKey(annotations["meta.helm.sh/release-namespace"], annotations["meta.helm.sh/release-name"])
}

// workloadsUsing passes over those that are going, and those that another controls.
func workloadsUsing(ctx context.Context, c objects.Client, needed objects.Ref) ([]manifest.Object, error) {
	workloads, err := listPermitted(ctx, c, workloadResources, "", needed.Namespace)
	var users []manifest.Object
	for _, workload := range workloads {
		stays := workload.Object.GetDeletionTimestamp() == nil && metav1.GetControllerOf(workload.Object) == nil
		if stays && manifest.Uses(workload.Object, needed.Kind(), needed.Name) {
			users = append(users, workload.Object)
		}
	}
	return users, err
}

// listPermitted passes over the resources that the user may not list.
func listPermitted(ctx context.Context, c objects.Client, resources []string, selector, namespace string) ([]objects.Listed, error) {
	var listed []objects.Listed
	for _, resource := range resources {
		r, err := c.Resolve(ctx, resource, selector, namespace)
		if err != nil {
			return nil, err
		}
		all, err := c.Find(ctx, r)
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		for _, object := range all {
			listed = append(listed, objects.Listed{Ref: r.One(object), Object: object})
		}
	}
	return listed, nil
}

// NoLongerNeeded lists what this project's runs have handed over to its deploy in a namespace, and no workload uses any more.
func (o Owner) NoLongerNeeded(ctx context.Context, namespace string) ([]manifest.Object, error) {
	labelled, err := listPermitted(ctx, o.Client, neededKinds, handedOverLabel, namespace)
	failures := []error{err}
	var unused []manifest.Object
	for _, l := range labelled {
		if !o.Identity.HasHandedOver(l.Object) || !o.Identity.HasDeployed(MarksOf(l.Object)) {
			continue
		}
		users, err := workloadsUsing(ctx, o.Client, l.Ref)
		if err == nil && len(users) == 0 {
			unused = append(unused, l.Object)
		}
		failures = append(failures, err)
	}
	return unused, errors.Join(failures...)
}
