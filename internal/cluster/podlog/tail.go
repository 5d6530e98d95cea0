package podlog

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/lines"
)

const mostTailBytes int64 = 64 << 10

// Tail is the end of a container's log, or of its previous run's. It is empty if that cannot be read.
func Tail(ctx context.Context, client kubernetes.Interface, pod *corev1.Pod, container string, previous bool, count int64) []string {
	var tail []string
	output := lines.New(func(text string, _ bool) { tail = append(tail, text) })
	text, err := kube.Fetch(ctx, kube.Retry{}, func(ctx context.Context) ([]byte, error) {
		options := &corev1.PodLogOptions{Container: container, Previous: previous, TailLines: &count, LimitBytes: new(mostTailBytes)}
		return client.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).DoRaw(ctx)
	})
	if err == nil && !strings.HasPrefix(string(text), "unable to retrieve container logs") {
		_, _ = output.Write(text)
	}
	output.Flush()
	return tail
}
