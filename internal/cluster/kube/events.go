package kube

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
)

// Event is a Kubernetes Event to record.
type Event struct {
	On              corev1.ObjectReference
	Warning         bool
	Reason, Message string
}

// NodeReference is how the kubelet refers to a node, and so what `kubectl describe node` looks for.
func NodeReference(name string) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: "v1", Kind: "Node", Name: name, UID: types.UID(name)}
}

// CreateEvent creates the Event directly: client-go's recorder drops some, and cannot wait for delivery.
func CreateEvent(ctx context.Context, client kubernetes.Interface, retry Retry, e Event) error {
	const longest = 1024
	now := metav1.Now()
	event := &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{
			Name: e.On.Name + "." + strings.ToLower(rand.Text()[:16]), Namespace: cmp.Or(e.On.Namespace, metav1.NamespaceDefault),
		},
		InvolvedObject: e.On, Type: corev1.EventTypeNormal, Reason: e.Reason,
		Message: strings.ToValidUTF8(e.Message[:min(len(e.Message), longest)], ""),
		Source:  corev1.EventSource{Component: "verify"}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}
	if e.Warning {
		event.Type = corev1.EventTypeWarning
	}
	return retry.Do(ctx, func(ctx context.Context) error {
		_, err := client.CoreV1().Events(event.Namespace).Create(ctx, event, metav1.CreateOptions{})
		if apierrors.IsAlreadyExists(err) {
			return nil // an earlier attempt's reply was lost
		}
		return err
	})
}

// EventsAbout lists the Events of the objects with those UIDs. A busy namespace has thousands of others, which it does not keep.
func EventsAbout(ctx context.Context, source Source[*corev1.EventList], retry Retry, subjects []types.UID) ([]*corev1.Event, error) {
	if len(subjects) == 0 {
		return nil, nil
	}
	var options metav1.ListOptions
	// A field selector can name one object only.
	if len(subjects) == 1 {
		options.FieldSelector = "involvedObject.uid=" + string(subjects[0])
	}
	found, err := readPages(ctx, retry, source, options, func(event *corev1.Event) bool {
		return slices.Contains(subjects, event.InvolvedObject.UID)
	})
	return found.objects, err
}
