package helper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/cluster/podsecurity"
	"github.com/verify/verify/internal/cluster/site"
	"github.com/verify/verify/internal/sys/memo"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

const (
	// configMapLabel is on the ConfigMaps of every run's helper.
	configMapLabel = "verify/helper"
	// pieceSize leaves a ConfigMap some room beside its piece.
	pieceSize = 1000 << 10
)

// Installer puts the helper into namespaces, once each. Its zero value is ready, and its methods may be called concurrently.
type Installer struct {
	installed memo.Map[string, Installed]

	mu sync.Mutex
	// unusable says why the helper has been given up, and isTold that the user knows.
	unusable error
	isTold   bool
}

// Site is where the helper goes.
type Site struct {
	// Owner creates its ConfigMaps.
	Owner     owner.Owner
	Namespace string
	// Image unpacks it. It is empty for the default.
	Image string
	// Platforms are those of the nodes, if they are known.
	Platforms []string
}

// Installed is the helper in one namespace.
type Installed struct {
	Namespace string
	image     string
	// pieces are the ConfigMaps with the compressed program, and notices is the one that pods mount at wire.Notices.
	pieces  []string
	notices string
	// user is for a container that must not run as root, and names none. It is nil where OpenShift chooses.
	user *int64
}

// GiveUp keeps the helper out of all pods from now on.
func (i *Installer) GiveUp(why error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.unusable = cmp.Or(i.unusable, why)
}

// Unusable is nil unless the helper has been given up.
func (i *Installer) Unusable() error {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.unusable
}

// Tell says once why the helper has been given up, if it has.
func (i *Installer) Tell(sink result.Sink) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.unusable != nil && !i.isTold {
		i.isTold = true
		sink.Warnf("files are not synced and tests are not kept warm, since the helper cannot be used here: %v", i.unusable)
	}
}

// Install gives the helper up if it fails.
func (i *Installer) Install(ctx context.Context, into Site) (Installed, error) {
	if err := i.Unusable(); err != nil {
		return Installed{}, err
	}
	installed, err := i.installed.Get(ctx, into.Namespace, into.install)
	if err != nil && ctx.Err() == nil {
		i.GiveUp(err)
	}
	return installed, err
}

func (s Site) install(ctx context.Context) (installed Installed, err error) {
	name := "verify-helper-" + k8sjob.NewID()
	installed = Installed{Namespace: s.Namespace, image: cmp.Or(s.Image, k8sjob.DefaultHelperImage), notices: name}
	all := []*corev1.ConfigMap{s.configMap(name)}
	if len(s.Platforms) == 0 {
		nodes, _ := (&site.Surveyor{Client: s.Owner.Typed}).Nodes(ctx) // without the right to list them, it goes there for all platforms
		s.Platforms = nodes.Platforms
	}
	for _, architecture := range s.architectures() {
		packed, err := load(ctx, architecture, s.Owner.Sink)
		if err != nil {
			return installed, err
		}
		for piece := range slices.Chunk(packed, pieceSize) {
			key := fmt.Sprintf("%s-%d", architecture, len(all))
			store := s.configMap(name + "-" + key)
			store.Immutable, store.BinaryData = new(true), map[string][]byte{key: piece}
			all, installed.pieces = append(all, store), append(installed.pieces, store.Name)
		}
	}
	if len(installed.pieces) == 0 {
		return installed, fmt.Errorf("it does not run on the nodes' platforms, which are %s", strings.Join(s.Platforms, ", "))
	}

	s.Owner.Sink, s.Owner.OnPut = withoutProgress(s.Owner.Sink), nil
	var group errgroup.Group
	start := func(work func() error) { group.Go(func() error { return safe.Call(work) }) }
	for _, store := range all {
		start(func() error { return s.create(ctx, store) })
	}
	start(func() (err error) {
		installed.user, err = podsecurity.UserIn(ctx, s.Owner.Typed, s.Owner.Retry("read the namespace"), s.Namespace)
		return err
	})
	start(func() error {
		s.adoptAbandoned(ctx)
		return nil
	})
	err = group.Wait()
	return installed, err
}

// withoutProgress keeps objects that the user has not asked for out of the output.
func withoutProgress(sink result.Sink) result.Sink {
	return func(event result.Event) {
		if event.Kind != result.Progress {
			sink(event)
		}
	}
}

func (s Site) architectures() []string {
	if len(s.Platforms) == 0 {
		return Architectures
	}
	isAbsent := func(architecture string) bool { return !slices.Contains(s.Platforms, "linux/"+architecture) }
	return slices.DeleteFunc(slices.Clone(Architectures), isAbsent)
}

func (s Site) configMap(name string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: s.Namespace, Labels: map[string]string{configMapLabel: "true"}},
	}
}

func (s Site) create(ctx context.Context, store *corev1.ConfigMap) error {
	object, err := objects.From(store)
	if err == nil {
		_, err = s.Owner.Create(ctx, object)
	}
	return err
}

// adoptAbandoned has this run remove what a killed one of the same project has left. What it cannot take is left to `verify clean`.
func (s Site) adoptAbandoned(ctx context.Context) {
	all, err := s.Owner.RefOfKind(ctx, schema.GroupKind{Kind: "ConfigMap"}, s.Namespace)
	if err != nil {
		return
	}
	all.Selector = configMapLabel
	found, _ := s.Owner.Find(ctx, all)
	for _, object := range found {
		if s.Owner.Identity.IsAbandoned(owner.MarksOf(object)) {
			_, _ = s.Owner.Ensure(ctx, object)
		}
	}
}

// NoteBehind has the containers of that version wait for newer files when they start.
func (i Installed) NoteBehind(ctx context.Context, client objects.Client, version string) error {
	patch := fmt.Appendf(nil, `{"data":{%q:""}}`, version)
	_, err := objects.Call(ctx, client, "update configmap/"+i.notices, func(ctx context.Context) (*corev1.ConfigMap, error) {
		options := metav1.PatchOptions{FieldManager: k8sjob.ManagedBy}
		return client.Typed.CoreV1().ConfigMaps(i.Namespace).Patch(ctx, i.notices, types.MergePatchType, patch, options)
	})
	return err
}

// IsToBlame reports whether a pod's trouble may be due to the helper in it.
// image is as in a Site, and says nothing if it is also among the pod's own.
func IsToBlame(trouble *result.Diagnosis, image string, ownImages []string) bool {
	if trouble == nil {
		return false
	}
	signs := []string{volumeName, seedPrefix, wire.Home}
	image = cmp.Or(image, k8sjob.DefaultHelperImage)
	if !slices.Contains(ownImages, image) {
		signs = append(signs, image)
	}
	text := trouble.Cause + " " + strings.Join(trouble.Evidence, " ")
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}
