//go:build integration && soak

package integration

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var (
	soakRounds = flag.Int("soak.rounds", 300, "how many rounds the pipeline soak plays")
	soakLanes  = flag.Int("soak.lanes", 3, "how many stories, or batches of Jobs, are played side by side")
)

// TestSoakPipeline plays seeded stories: an application, and what its user does with it in a few rounds.
// It wants no pass on another version than the one at hand, nothing left after clean, and nothing foreign touched.
func TestSoakPipeline(t *testing.T) {
	began := time.Now()
	stories := (*soakRounds + roundsInAStory - 1) / roundsInAStory
	counts := &soakCounts{}
	t.Cleanup(func() {
		t.Logf("seed %d, %d lanes, %s:\n%s", *soakSeed, *soakLanes, time.Since(began).Round(time.Second), counts)
		counts.wantEveryKindOfEvent(t)
	})
	for number := range *soakLanes {
		t.Run(fmt.Sprint("lane-", number), func(t *testing.T) {
			t.Parallel()
			l := &lane{t: t, counts: counts}
			for index := number; index < stories; index += *soakLanes {
				l.play(index)
			}
		})
	}
}

// lane plays one story after another in a namespace of its own.
type lane struct {
	t      *testing.T
	counts *soakCounts
	// home is nil before the first story, and after one that has failed, whose remains must not fail the next.
	home *project
	// neighbour is a namespace that no run is told of.
	neighbour string
	foreign   inventory
	history   []string
}

func (l *lane) play(index int) {
	name := fmt.Sprint("story-", index)
	l.t.Run(name, func(t *testing.T) {
		if l.home == nil {
			l.moveIn()
		}
		s := newStage(t, l, drawStory(*soakSeed, index))
		t.Cleanup(func() {
			if t.Failed() {
				t.Logf("to play it again: make soak ARGS='-soak.seed=%d -run TestSoakPipeline//%s$$'\nthe history of namespace %s:\n%s",
					*soakSeed, name, l.home.namespace, strings.Join(l.history, "\n"))
				l.home = nil
			}
		})
		l.note("%s: %s", name, s.story.app)
		s.play()
	})
}

func (l *lane) moveIn() {
	home := newSerialProject(l.t).withBuildTools()
	// Runs choose their own ids, unless a round gives them one.
	home.env = slices.DeleteFunc(home.env, func(variable string) bool { return strings.HasPrefix(variable, "VERIFY_RUN_ID=") })
	home.env = append(home.env, "HOME="+l.t.TempDir(), "DOCKER_CONFIG="+os.Getenv("DOCKER_CONFIG"))
	l.home, l.neighbour = home, home.newNamespace()
	l.foreign, l.history = nil, nil
	l.t.Cleanup(func() {
		images := strings.Fields(home.docker("images", "--quiet", "--filter", "label=soak="+home.namespace))
		// What stays costs only room, and the role is there only after a failure.
		_ = exec.Command("docker", append([]string{"rmi", "--force"}, images...)...).Run()
		_ = home.client.RbacV1().ClusterRoles().Delete(context.Background(), home.namespace, metav1.DeleteOptions{})
	})
}

func (l *lane) note(format string, args ...any) {
	l.history = append(l.history, fmt.Sprintf(format, args...))
}

// wantEveryKindOfEvent fails a soak of full length whose disturbances have all missed, since that would prove nothing.
func (c *soakCounts) wantEveryKindOfEvent(t *testing.T) {
	const fullLength = 300
	if c.counts["rounds"] < fullLength {
		return
	}
	for _, kind := range []string{
		"run, undisturbed: exit 0", "deploy, undisturbed: exit 0", "dev, undisturbed: exit 0", "run, --keep: exit 0",
		"run, API faults: exit 0", "run, kill -9: killed", "run, SIGTERM: exit 143", "run, a rival: exit 3",
		"passes checked: plain", "passes checked: kustomize", "passes checked: helm", "passes checked over earlier objects",
		"API faults injected", "marked objects copied", "sweeps that had something to remove",
	} {
		if c.counts[kind] == 0 {
			t.Errorf("this never happened: %s", kind)
		}
	}
}
