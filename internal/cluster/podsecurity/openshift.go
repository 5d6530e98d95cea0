package podsecurity

import (
	"context"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/verify/verify/internal/cluster/kube"
)

// rangeAnnotation holds the user ids that OpenShift admits in a namespace, as FIRST/COUNT or FIRST-LAST.
const rangeAnnotation = "openshift.io/sa.scc.uid-range"

// UserIn chooses the id for a pod that has to run as some user other than root. It is nil where OpenShift is to choose,
// which it does for a pod that names none. It needs no right, and fails only if the server does not answer.
func UserIn(ctx context.Context, client kubernetes.Interface, retry kube.Retry, namespace string) (*int64, error) {
	found, err := kube.Fetch(ctx, retry, func(ctx context.Context) (*corev1.Namespace, error) {
		return client.CoreV1().Namespaces().Get(ctx, namespace, metav1.GetOptions{})
	})
	if isUnanswered(ctx, err) {
		return nil, err
	}
	if err == nil {
		if first, hasRange := firstOf(found.Annotations[rangeAnnotation]); hasRange {
			return &first, nil
		}
	}
	// Anyone may ask which APIs a cluster has. A namespace that is new gets its range only after a moment.
	err = retry.Do(ctx, func(ctx context.Context) error {
		return client.Discovery().RESTClient().Get().AbsPath("/apis/security.openshift.io").Do(ctx).Error()
	})
	if err == nil || isUnanswered(ctx, err) {
		return nil, err
	}
	return new(NonRootUser), nil
}

func isUnanswered(ctx context.Context, err error) bool {
	return err != nil && (kube.Transient(err) || ctx.Err() != nil)
}

func firstOf(idRange string) (first int64, isValid bool) {
	end := strings.IndexAny(idRange, "/-")
	if end < 0 {
		return 0, false
	}
	first, err := strconv.ParseInt(idRange[:end], 10, 64)
	return first, err == nil && first > 0
}
