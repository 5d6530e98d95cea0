package memo

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

var errBroken = errors.New("broken")

func returning(value string, err error) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return value, err }
}

func TestOnlySuccessIsRemembered(t *testing.T) {
	var m Map[int, string]
	for i, step := range []struct {
		key         int
		offer, want string
		err         error
	}{
		{key: 1, err: errBroken},
		{key: 1, offer: "healed", want: "healed"},
		{key: 1, offer: "again", want: "healed"},
		{key: 2, offer: "other", want: "other"},
	} {
		got, err := m.Get(t.Context(), step.key, returning(step.offer, step.err))
		if got != step.want || !errors.Is(err, step.err) {
			t.Errorf("step %d: got %q, %v", i, got, err)
		}
	}
}

func TestWhatAWaiterGets(t *testing.T) {
	for _, c := range []struct {
		name string
		// end is how the attempt in flight ends.
		end     func(cancel context.CancelFunc) (string, error)
		want    string
		wantErr error
	}{
		{"a success is shared", func(context.CancelFunc) (string, error) { return "first", nil }, "first", nil},
		{"a failure is shared", func(context.CancelFunc) (string, error) { return "", errBroken }, "", errBroken},
		{"a panic is not", func(context.CancelFunc) (string, error) { panic("bug") }, "own", nil},
		{"nor is a cancellation", func(cancel context.CancelFunc) (string, error) {
			cancel()
			return "", context.Canceled
		}, "own", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var v Value[string]
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				release := make(chan struct{})
				go func() {
					defer func() { _ = recover() }()
					_, _ = v.Get(ctx, func(context.Context) (string, error) {
						<-release
						return c.end(cancel)
					})
				}()
				synctest.Wait()

				gone, leave := context.WithCancel(t.Context())
				leave()
				if _, err := v.Get(gone, returning("own", nil)); !errors.Is(err, context.Canceled) {
					t.Errorf("a cancelled waiter got %v", err)
				}

				go func() {
					synctest.Wait()
					close(release)
				}()
				got, err := v.Get(t.Context(), returning("own", nil))
				if got != c.want || !errors.Is(err, c.wantErr) {
					t.Errorf("got %q, %v", got, err)
				}
			})
		})
	}
}
