//go:build integration

package integration

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
)

var (
	benchEdits   = flag.Int("bench.edits", 5, "how often each contender is timed on each kind of edit")
	benchWithout = flag.String("bench.without", "", "contenders to leave out, with commas between them")
)

func isLeftOut(contender string) bool {
	lacksItsBinary := contender == "skaffold" && *skaffold == "" || contender == "tilt" && *tilt == ""
	return lacksItsBinary || slices.Contains(strings.Split(*benchWithout, ","), contender)
}

// editions numbers the edits to a project. Its test prints both numbers, which shows what a verdict was about.
type editions struct{ app, tests int }

func (e editions) String() string { return fmt.Sprintf("editions: app %d, tests %d.", e.app, e.tests) }

// liveLoop is a contender that stays up from one edit to the next.
type liveLoop struct {
	*project
	name string
	// out is all that it has printed.
	out *output
	// ending matches the line that ends a round, and pass that line if the tests have passed.
	ending, pass *regexp.Regexp
	// afterSave, if set, starts the round of a contender that watches no files.
	afterSave func(file string)
	// keepsATestWarm says that it starts the next test's pod between edits.
	keepsATestWarm bool
	// usedPod is the test's pod that the last edit found. It is still running for a moment after its verdict.
	usedPod  string
	editions editions
}

// liveDev starts verify dev, and returns after its first round.
func liveDev(p *project, name string, args ...string) *liveLoop {
	dev := p.dev(args...)
	l := &liveLoop{
		project: p, name: name, out: &dev.stdout, keepsATestWarm: true,
		ending: verdictLine, pass: regexp.MustCompile(`^round \d+: 1 passed`),
	}
	if first := dev.until(anyRoundLine.String()); !strings.Contains(first, "round 1: 1 passed") {
		p.Fatalf("%s has not passed at the start:\n%s", name, first)
	}
	return l
}

// awaitOutput returns the output from that offset to the end of the first match.
func (l *liveLoop) awaitOutput(offset int, wanted *regexp.Regexp) string {
	l.Helper()
	if !l.out.awaitText(l.Context(), offset, patience, wanted.MatchString) {
		l.Fatalf("%s has not printed %q:\n%s", l.name, wanted, l.out.textFrom(offset))
	}
	text := l.out.textFrom(offset)
	return text[:wanted.FindStringIndex(text)[1]]
}

// timeSave returns the time from a save until the output matches, and that output.
func (l *liveLoop) timeSave(file, content string, wanted *regexp.Regexp) (took time.Duration, text string) {
	offset := l.out.size()
	took = timed(func() {
		l.write(file, content)
		if l.afterSave != nil {
			l.afterSave(file)
		}
		text = l.awaitOutput(offset, wanted)
	})
	return took, text
}

// timePass returns the time from a save to its verdict, which must be a pass on the editions at hand.
func (l *liveLoop) timePass(file, content string) time.Duration {
	took, text := l.timeSave(file, content, l.ending)
	if !l.pass.MatchString(l.ending.FindString(text)) || !strings.Contains(text, l.editions.String()) {
		l.Fatalf("%s has not passed with %q:\n%s", l.name, l.editions, text)
	}
	l.pause()
	return took
}

// pause is the time in which a user reads the verdict. It also keeps one contender's work between edits out of the next one's time.
func (l *liveLoop) pause() {
	const longestPause = 3 * time.Second
	// Whoever is not at rest by then is timed as it is.
	_ = wait.PollUntilContextTimeout(l.Context(), 50*time.Millisecond, longestPause, true, func(context.Context) (bool, error) {
		return l.isAtRest(), nil
	})
	coolDownBriefly()
}

// coolDownBriefly falls out of step with the kubelet's tick.
func coolDownBriefly() { time.Sleep(100*time.Millisecond + rand.N(400*time.Millisecond)) }

func (l *liveLoop) isAtRest() bool {
	warmPod := ""
	for _, pod := range must(l.client.CoreV1().Pods(l.namespace).List(l.Context(), metav1.ListOptions{})).Items {
		if pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodPending {
			return false
		}
		if pod.Labels["batch.kubernetes.io/job-name"] != "" && pod.Status.Phase == corev1.PodRunning && pod.Name != l.usedPod {
			warmPod = pod.Name
		}
	}
	if warmPod != "" {
		l.usedPod = warmPod
	}
	return warmPod != "" || !l.keepsATestWarm
}

// liveTimes holds the times of each kind of edit and contender, as in "app/dev".
type liveTimes struct {
	names []string
	times map[string][]time.Duration
}

func (t *liveTimes) add(edit, contender string, took time.Duration) {
	name := edit + "/" + contender
	if t.times == nil {
		t.times = map[string][]time.Duration{}
	}
	if t.times[name] == nil {
		t.names = append(t.names, name)
	}
	t.times[name] = append(t.times[name], took)
}

func (t *liveTimes) report(b *testing.B) {
	for _, name := range t.names {
		reportTimes(b, name, t.times[name])
	}
}

// reportTarget gives the figure that verify is to meet: another median and an allowance.
func (t *liveTimes) reportTarget(b *testing.B, name, base string, allowance time.Duration) {
	if times := t.times[base]; len(times) > 0 {
		b.ReportMetric((median(times) + allowance).Seconds(), name+"-target-s")
	}
}
