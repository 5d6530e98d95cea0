package creation

import (
	"context"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/verify/verify/internal/cluster/kube"
)

func TestACreationWhoseRepliesGoWrong(t *testing.T) {
	var (
		lost    = apierrors.NewTimeoutError("no reply", 0)
		taken   = apierrors.NewAlreadyExists(schema.GroupResource{}, "a")
		refused = apierrors.NewBadRequest("no")
	)
	for name, c := range map[string]struct {
		replies          []error
		isOurs           bool
		exists, mayExist bool
	}{
		"at once":                           {[]error{nil}, false, true, true},
		"refused":                           {[]error{refused}, false, false, false},
		"taken by another":                  {[]error{taken}, true, false, false},
		"lost, and not carried out":         {[]error{lost, nil}, false, true, true},
		"lost, and carried out":             {[]error{lost, taken}, true, true, true},
		"lost, and then refused for itself": {[]error{lost, refused}, true, true, true},
		"lost, and then taken by another":   {[]error{lost, taken}, false, false, true},
	} {
		var creation Creation
		sent := 0
		err := creation.Do(t.Context(), kube.Retry{}, Requests{
			Send: func(context.Context) error {
				sent++
				return c.replies[sent-1]
			},
			HasLanded: func(context.Context, error) (bool, error) { return c.isOurs, nil },
		})
		if (err == nil) != c.exists || creation.MayExist != c.mayExist || sent != len(c.replies) {
			t.Errorf("%s: %d requests, error %v, %+v", name, sent, err, creation)
		}
	}
}
