//go:build integration

package integration

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// syncUpset is something that happens to the cluster or the connection, and that must change no verdict.
type syncUpset struct {
	name    string
	moments []syncMoment
	// cause reports whether there was anything to upset.
	cause func(*syncPlayer, *rand.Rand) bool
}

func (u *syncUpset) countName() string { return "upsets: " + u.name }

var (
	anyMoment = append([]syncMoment{beforeTheSave}, momentsAfterASave...)
	// A crash or a test's lost pod may rightly end a round, so those come between rounds.
	betweenRounds = []syncMoment{beforeTheSave}
)

var syncUpsets = []*syncUpset{
	{"a pod is deleted", anyMoment, (*syncPlayer).deleteAPod},
	{"all pods are deleted", anyMoment, (*syncPlayer).deleteEveryPod},
	{"a container is killed", betweenRounds, (*syncPlayer).killAContainer},
	{"the waiting test's pod is deleted", betweenRounds, (*syncPlayer).deleteTestPods},
	{"the application is scaled", anyMoment, (*syncPlayer).scale},
	{"some connections are cut", anyMoment, (*syncPlayer).cutSomeConnections},
	{"all connections are cut", anyMoment, (*syncPlayer).cutAllConnections},
}

func (s *syncPlayer) podsMatching(selector string) []corev1.Pod {
	return must(s.client.CoreV1().Pods(s.namespace).List(s.Context(), metav1.ListOptions{LabelSelector: selector})).Items
}

func (s *syncPlayer) livePods(selector string) []corev1.Pod {
	return slices.DeleteFunc(s.podsMatching(selector), func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

func (s *syncPlayer) deletePods(pods []corev1.Pod, options metav1.DeleteOptions) bool {
	for _, pod := range pods {
		if err := s.client.CoreV1().Pods(s.namespace).Delete(s.Context(), pod.Name, options); !apierrors.IsNotFound(err) {
			s.check(err)
		}
	}
	return len(pods) > 0
}

func (s *syncPlayer) deleteAPod(random *rand.Rand) bool {
	pods := s.livePods("app=web")
	if len(pods) == 0 {
		return false
	}
	grace := anyOf(random, []*int64{nil, new(int64(0))})
	return s.deletePods([]corev1.Pod{anyOf(random, pods)}, metav1.DeleteOptions{GracePeriodSeconds: grace})
}

func (s *syncPlayer) deleteEveryPod(*rand.Rand) bool {
	return s.deletePods(s.livePods("app=web"), metav1.DeleteOptions{})
}

func (s *syncPlayer) deleteTestPods(*rand.Rand) bool {
	return s.deletePods(s.livePods("batch.kubernetes.io/job-name"), metav1.DeleteOptions{})
}

// killAContainer returns once the kubelet has noticed. The container comes back with the files of its image.
func (s *syncPlayer) killAContainer(random *rand.Rand) bool {
	// The kubelet would hold a second restart back for 10 s.
	pods := slices.DeleteFunc(s.livePods("app=web"), func(pod corev1.Pod) bool { return firstContainerID(pod) == "" })
	if len(pods) == 0 {
		return false
	}
	id := firstContainerID(anyOf(random, pods))
	socket := filepath.Join(s.needsLocalNode(), "containerd.sock")
	if out, err := exec.Command("ctr", "-a", socket, "-n", "k8s.io", "tasks", "kill", "--signal", "KILL", id).CombinedOutput(); err != nil {
		s.note("the container was not killed: %s", out)
		return false
	}
	s.await("the container to end", func() bool {
		return !slices.ContainsFunc(s.livePods("app=web"), func(pod corev1.Pod) bool { return firstContainerID(pod) == id })
	})
	return true
}

// firstContainerID is empty unless the application's container is running and has never been restarted.
func firstContainerID(pod corev1.Pod) string {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == "web" && status.State.Running != nil && status.RestartCount == 0 {
			return strings.TrimPrefix(status.ContainerID, "containerd://")
		}
	}
	return ""
}

func (s *syncPlayer) scale(random *rand.Rand) bool {
	count := len(s.livePods("app=web"))
	others := slices.DeleteFunc([]int{1, 2, 3, 4}, func(other int) bool { return other == count })
	s.kubectl("scale", "deployment/web", fmt.Sprint("--replicas=", anyOf(random, others)))
	return true
}

func (s *syncPlayer) cutSomeConnections(random *rand.Rand) bool {
	return s.relay.Cut(func() bool { return random.IntN(2) == 0 }) > 0
}

func (s *syncPlayer) cutAllConnections(*rand.Rand) bool {
	return s.relay.Cut(func() bool { return true }) > 0
}
