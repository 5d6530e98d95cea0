package application

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/k8sjob"
)

// mostReads is how many requests one look has under way at once.
const mostReads = 16

// podsIn begins what a snapshot says of a namespace whose pods it may not list.
const podsIn = "the pods in namespace "

// looker takes snapshots, one at a time.
type looker struct {
	refs []objects.Ref
	// controllers remembers the controller of each owner that has been read, or nil if it has none or may not be read.
	controllers map[types.UID]*metav1.OwnerReference
}

func newLooker(refs []objects.Ref) *looker {
	return &looker{refs: refs, controllers: map[types.UID]*metav1.OwnerReference{}}
}

// look is the taking of one snapshot.
type look struct {
	*looker
	client objects.Client

	mu sync.Mutex
	snapshot
	pods []*corev1.Pod
}

func (l *looker) look(ctx context.Context, client objects.Client) (*snapshot, error) {
	k := &look{looker: l, client: client}
	k.objects, k.revisions = map[owner.Key]manifest.Object{}, map[types.UID]string{}
	k.clock = clock{server: time.Now().Truncate(time.Second), local: time.Now()} // until the server has said its own
	if err := k.readAll(ctx, k.firstReads()); err != nil {
		return nil, err
	}
	if err := k.groupPods(ctx); err != nil {
		return nil, err
	}
	if err := k.readAll(ctx, k.configReads()); err != nil {
		return nil, err
	}
	k.unchecked = slices.Compact(slices.Sorted(slices.Values(k.unchecked)))
	return &k.snapshot, nil
}

// read is one request. what says what goes unchecked if it is forbidden.
type read struct {
	what string
	do   func(context.Context) error
}

func (k *look) readAll(ctx context.Context, reads []read) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(mostReads)
	for _, r := range reads {
		group.Go(func() error {
			err := safe.Call(func() error { return r.do(ctx) })
			return k.excuse(r.what, err)
		})
	}
	return group.Wait()
}

// excuse returns nil for an error that says something about the application or the user's rights, and not about the connection.
func (k *look) excuse(what string, err error) error {
	if apierrors.IsForbidden(err) {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.unchecked = append(k.unchecked, what+", which you may not read")
		return nil
	}
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return nil // its kind has been removed
	}
	return err
}

// firstReads are of what the refs pick, and of the pods in their namespaces.
func (k *look) firstReads() []read {
	var reads []read
	namespaces := map[string]bool{}
	for _, r := range k.refs {
		class := classOf(owner.KeyOf(r))
		if class == unrelated {
			continue
		}
		if class != configuration {
			namespaces[r.Namespace] = true
		}
		// Most custom objects have no pods, so one is read only once a pod has led to it.
		if class != custom || r.Name == "" {
			reads = append(reads, k.readOf(r))
		}
	}
	if namespaces[""] {
		// An object that has no namespace may have pods in any. The run's own is the likeliest.
		delete(namespaces, "")
		namespaces[k.client.Namespace] = true
	}
	for namespace := range namespaces {
		reads = append(reads,
			read{podsIn + namespace, func(ctx context.Context) error { return k.listPods(ctx, namespace) }},
			read{"the ReplicaSets in namespace " + namespace, func(ctx context.Context) error { return k.listReplicaSets(ctx, namespace) }},
		)
	}
	return reads
}

func (k *look) readOf(r objects.Ref) read {
	return read{r.String(), func(ctx context.Context) error {
		found, err := k.client.Find(ctx, r)
		k.mu.Lock()
		defer k.mu.Unlock()
		for _, object := range found {
			k.objects[keyOf(object)] = object
		}
		return err
	}}
}

func (k *look) listPods(ctx context.Context, namespace string) error {
	// The pods of tests are not a part of the application, even where a Service selects them.
	options := metav1.ListOptions{LabelSelector: k8sjob.ManagedByLabel + "!=" + k8sjob.ManagedBy}
	var now clock
	list, err := objects.Call(ctx, k.client, "list the application's pods", func(ctx context.Context) (*corev1.PodList, error) {
		list, err := k.client.Typed.CoreV1().Pods(namespace).List(ctx, options)
		now = clock{server: cmp.Or(kube.ReplyOf(ctx).Date, time.Now()), local: time.Now()}
		return list, err
	})
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.clock = now
	for i := range list.Items {
		k.pods = append(k.pods, &list.Items[i])
	}
	return nil
}

func (k *look) listReplicaSets(ctx context.Context, namespace string) error {
	list, err := objects.Call(ctx, k.client, "list the application's ReplicaSets", func(ctx context.Context) (*appsv1.ReplicaSetList, error) {
		return k.client.Typed.AppsV1().ReplicaSets(namespace).List(ctx, metav1.ListOptions{})
	})
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for i := range list.Items {
		set := &list.Items[i]
		k.revisions[set.UID] = set.Annotations[revisionAnnotation]
		k.controllers[set.UID] = metav1.GetControllerOf(set)
	}
	return nil
}

// configReads are of the ConfigMaps and Secrets that the pods read, and that no ref has picked.
func (k *look) configReads() []read {
	named := map[owner.Key]bool{}
	for _, w := range k.workloads {
		for _, pod := range w.podsOrTemplate() {
			for _, spec := range specsOf(&pod.Spec) {
				for _, use := range configUses(pod, spec) {
					named[use.key] = true
				}
			}
		}
	}
	maps.DeleteFunc(named, func(key owner.Key, _ bool) bool { return k.isPicked(key) })
	var reads []read
	for key := range named {
		kind := schema.GroupVersionKind{Version: "v1", Kind: key.Kind}
		resource, _ := meta.UnsafeGuessKindToResource(kind) // it is right for these two kinds
		mapping := &meta.RESTMapping{GroupVersionKind: kind, Resource: resource}
		reads = append(reads, k.readOf(objects.Ref{RESTMapping: mapping, Namespace: key.Namespace, Name: key.Name}))
	}
	return reads
}

// isPicked reports whether a ref names the object, or its selector has found it.
func (k *look) isPicked(key owner.Key) bool {
	isNamed := func(r objects.Ref) bool {
		named := owner.KeyOf(r)
		if named.Namespace == "" {
			named.Namespace = key.Namespace // an owner reference does not say whether its object has one
		}
		return named == key
	}
	return k.objects[key] != nil || slices.ContainsFunc(k.refs, isNamed)
}

// readOwner reads the object that an owner reference names. It returns nil for one that is gone or may not be read.
func (k *look) readOwner(ctx context.Context, namespace string, reference metav1.OwnerReference) (manifest.Object, error) {
	named := &unstructured.Unstructured{}
	named.SetAPIVersion(reference.APIVersion)
	named.SetKind(reference.Kind)
	named.SetNamespace(namespace)
	named.SetName(reference.Name)
	what := nameOf(keyOf(named))
	r, err := k.client.RefOf(ctx, named)
	if err != nil {
		return nil, k.excuse(what, err)
	}
	found, err := k.client.Find(ctx, r)
	if len(found) == 0 {
		return nil, k.excuse(what, err)
	}
	return found[0], nil
}
