package kube

import (
	"context"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
)

// numberedEvents are named 0 to 2499, like the UIDs of their objects. The third request for them fails with fault, if that is set.
type numberedEvents struct {
	fault    error
	requests int
}

func (s *numberedEvents) List(_ context.Context, options metav1.ListOptions) (*corev1.EventList, error) {
	const count = 2500
	s.requests++
	if s.requests == 3 && s.fault != nil {
		return nil, s.fault
	}
	first, _ := strconv.Atoi(options.Continue) // the first page has no token
	page, end := &corev1.EventList{}, count
	if options.Limit > 0 && first+int(options.Limit) < count {
		end = first + int(options.Limit)
		page.Continue = strconv.Itoa(end)
	}
	for number := first; number < end; number++ {
		name := strconv.Itoa(number)
		page.Items = append(page.Items, corev1.Event{
			ObjectMeta: metav1.ObjectMeta{Name: name}, InvolvedObject: corev1.ObjectReference{UID: types.UID(name)},
		})
	}
	return page, nil
}

func (*numberedEvents) Watch(context.Context, metav1.ListOptions) (watch.Interface, error) {
	return watch.NewFake(), nil
}

func TestAFeedKeepsItsOwnFromEveryPage(t *testing.T) {
	want := []string{"0", "1000", "2499"}
	for name, c := range map[string]struct {
		fault    error
		requests int
	}{
		"with no fault":                       {nil, 3},
		"a page that fails is asked for":      {apierrors.NewServiceUnavailable("busy"), 4},
		"a list that has expired starts over": {apierrors.NewResourceExpired("too old"), 6},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, stop := context.WithCancel(t.Context())
				defer stop()
				source := &numberedEvents{fault: c.fault}
				var got []string
				Feed[*corev1.Event, *corev1.EventList]{
					Source: source, Blind: func(error) {},
					Keep: func(event *corev1.Event) bool { return slices.Contains(want, event.Name) },
					Listed: func(events []*corev1.Event, _ time.Time) {
						for _, event := range events {
							got = append(got, event.Name)
						}
						stop()
					},
				}.Run(ctx)
				if !slices.Equal(got, want) || source.requests != c.requests {
					t.Errorf("got %v in %d requests, want %v in %d", got, source.requests, want, c.requests)
				}
			})
		})
	}
}

func TestOnlyTheEventsOfTheSubjectsAreKept(t *testing.T) {
	for name, c := range map[string]struct {
		subjects []types.UID
		requests int
	}{
		"on several pages": {[]types.UID{"0", "1000", "2499"}, 3},
		"of no subject":    {nil, 0},
	} {
		t.Run(name, func(t *testing.T) {
			source := &numberedEvents{}
			events, err := EventsAbout(t.Context(), source, Retry{Patience: time.Minute}, c.subjects)
			var got []types.UID
			for _, event := range events {
				got = append(got, event.InvolvedObject.UID)
			}
			if err != nil || !slices.Equal(got, c.subjects) || source.requests != c.requests {
				t.Errorf("got %v and %v in %d requests, want %v in %d", got, err, source.requests, c.subjects, c.requests)
			}
		})
	}
}
