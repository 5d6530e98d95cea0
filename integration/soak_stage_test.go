//go:build integration && soak

package integration

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	fp "github.com/verify/verify/integration/faultproxy"
)

// stage plays one story in a lane's namespace.
type stage struct {
	*project
	lane    *lane
	story   story
	witness *witness
	// rival is another checkout of the same application.
	rival *project

	// started counts the runs, to name them for the witness.
	started int
	// hasDeployed says that `verify deploy` has run since the last sweep, and hasObjects that anything of ours is in the cluster.
	hasDeployed, hasObjects bool
}

func newStage(t *testing.T, l *lane, story story) *stage {
	p := *l.home
	p.TB, p.dir = t, t.TempDir()
	s := &stage{project: &p, lane: l, story: story}
	s.env = append(slices.Clone(s.env), "PATH="+s.helmFolder()+":"+os.Getenv("PATH"))
	s.rival = s.fork()
	s.witness = newWitness(s.project)
	return s
}

func (s *stage) helmFolder() string {
	return filepath.Join(os.Getenv("VERIFY_TEST_TOOLS"), s.story.app.helm, "bin")
}

// fork is the project in another, empty folder.
func (s *stage) fork() *project {
	p := *s.project
	p.dir = s.TempDir()
	return &p
}

func (s *stage) play() {
	if s.lane.foreign == nil {
		s.plantForeignObjects()
	}
	s.story.app.write(s.project, s.story.rounds[0].version)
	for _, round := range s.story.rounds {
		s.lane.note("  %s", round)
		s.lane.counts.add("rounds")
		s.playRound(round)
		now := s.inventory()
		s.wantForeignObjectsUntouched(now)
		s.hasObjects = len(s.ours(now)) > 0
		s.copyMarkedObject(now)
		if round.sweeps {
			s.sweep()
		}
	}
}

// sweep wants clean alone to be enough, unless something was deployed to stay.
func (s *stage) sweep() {
	commands := []string{"clean"}
	if s.hasDeployed {
		commands = append(commands, "delete")
	}
	for _, command := range commands {
		s.lane.note("  %s", command)
		s.start(command).exits(0)
	}
	s.wantNothingOfOurs(strings.Join(commands, " and "))
	if s.hasObjects {
		s.lane.counts.add("sweeps that had something to remove")
	}
	s.hasDeployed, s.hasObjects = false, false
}

// soakRun is a command that builds and deploys.
type soakRun struct {
	*process
	// name is what its tests call it before the witness.
	name      string
	reportDir string
}

func (s *stage) prepare(p *project, command string, round soakRound) soakRun {
	s.started++
	run := soakRun{name: fmt.Sprint("run-", s.started), reportDir: s.TempDir()}
	args := []string{command, "--report-dir", run.reportDir, "--env", "WITNESS=" + s.witness.url + "/" + run.name}
	if round.disturbance == withKeep {
		args = append(args, "--keep=always")
	}
	if round.sharesRunID {
		args = append(args, "--run-id=both")
	}
	run.process = p.command(args...)
	// One stream keeps the order of the lines.
	run.cmd.Stderr = run.cmd.Stdout
	run.cmd.WaitDelay = 5 * time.Second
	return run
}

func (s *stage) playRound(round soakRound) {
	s.story.app.setVersion(s.project, round.version)
	s.hasDeployed = s.hasDeployed || round.command == "deploy"
	user := *s.project
	if round.disturbance == withFaults {
		defer user.through(s.apiFaults(round)...).Close()
	}
	run := s.prepare(&user, round.command, round)
	keys := must(run.cmd.StdinPipe())
	disturb := s.disturbance(round, run)
	run.launch()
	rivalRun := make(chan *soakRun, 1)
	go func() { rivalRun <- disturb() }()

	if round.command == "dev" {
		s.driveDev(run, round)
		_, _ = fmt.Fprintln(keys, "q") // a signal may have ended it
	}
	<-run.ended
	rival := <-rivalRun
	if rival != nil {
		<-rival.ended
		if s.judgeEnding(*rival, "the rival's run", withRival) {
			s.wantSeen(*rival, round.rivalVersion, s.witness.take(rival.name))
		}
	}
	hasPassed := s.judgeEnding(run, round.command, round.disturbance)
	switch {
	case hasPassed && round.command == "run":
		s.wantSeen(run, round.version, s.witness.take(run.name))
	case hasPassed && round.command == "deploy":
		s.wantSeen(run, round.version, []testimony{s.askDeployed()})
	}
	mustCleanUp := round.disturbance == undisturbed || round.disturbance == withTerm || round.disturbance == withRival
	if round.command != "deploy" && mustCleanUp && !s.hasObjects {
		s.wantNothingOfOurs("a " + round.command + " that could clean up")
	}
}

// disturbance returns what is done beside the run. That returns the rival's run, if it has started one.
func (s *stage) disturbance(round soakRound, run soakRun) func() *soakRun {
	awaitMoment := func() {
		for !run.hasEnded() && strings.Count(run.all(), "\n") < round.afterLines {
			time.Sleep(10 * time.Millisecond)
		}
		time.Sleep(round.delay)
	}
	send := func(signal syscall.Signal) func() *soakRun {
		return func() *soakRun {
			awaitMoment()
			_ = run.cmd.Process.Signal(signal) // the counts show how often it came too late
			return nil
		}
	}
	switch round.disturbance {
	case withKill:
		return send(syscall.SIGKILL)
	case withTerm:
		return send(syscall.SIGTERM)
	case withRival:
		s.story.app.write(s.rival, round.rivalVersion)
		rival := s.prepare(s.rival, "run", round)
		return func() *soakRun {
			awaitMoment()
			rival.launch()
			return &rival
		}
	default:
		return func() *soakRun { return nil }
	}
}

func (s *stage) apiFaults(round soakRound) []fp.Fault {
	random := rand.New(rand.NewPCG(round.faultSeed, 0))
	inject := func(share float64, match fp.Match, fault fp.Fault) fp.Fault {
		isDrawn := fp.Share(random.Uint64(), share, match)
		return fp.On(func(r *http.Request) bool {
			if !isDrawn(r) {
				return false
			}
			s.lane.counts.add("API faults injected")
			return true
		}, fault)
	}
	writes := func(r *http.Request) bool { return r.Method != http.MethodGet && r.Header.Get("Upgrade") == "" }
	share := round.faultShare
	return []fp.Fault{
		inject(share, fp.Any, fp.Answer(429, 500, 502, 503, 504)),
		inject(share/2, fp.Any, fp.Reset()),
		inject(share, writes, fp.LoseReply(fp.Answer(504))),
		inject(share, writes, fp.LoseReply(fp.Reset())),
		inject(2*share, fp.Watches, fp.Expire()),
		inject(5*share, fp.Watches, fp.CutAfter(time.Second)),
	}
}

var crashSign = regexp.MustCompile(`internal-error|goroutine \d+ \[`)

// judgeEnding wants an ending that the disturbance explains, and reports whether the run has claimed a pass.
func (s *stage) judgeEnding(run soakRun, command string, disturbed disturbance) bool {
	code := run.cmd.ProcessState.ExitCode()
	ending := fmt.Sprint("exit ", code)
	if code < 0 {
		ending = "killed"
	}
	s.lane.note("    %s: %s", command, ending)
	s.lane.counts.add(fmt.Sprintf("%s, %s: %s", command, disturbed, ending))

	// A command that outlasts the test's patience is killed, so only a signal of the story's own may explain that.
	allowed := map[disturbance][]int{
		undisturbed: {0}, withKeep: {0}, withFaults: {0, 1, 3}, withRival: {0, 1, 3}, withKill: {0, -1}, withTerm: {0, 143},
	}[disturbed]
	status, _ := run.cmd.ProcessState.Sys().(syscall.WaitStatus)
	endedBeforeItsHandler := disturbed == withTerm && status.Signal() == syscall.SIGTERM
	if !slices.Contains(allowed, code) && !endedBeforeItsHandler {
		s.fail(run, "UNEXPLAINED ENDING: %s, %s: %s", command, disturbed, ending)
	}
	if crashSign.MatchString(run.all()) {
		s.fail(run, "CRASH")
	}

	var report storedReport
	if content, err := os.ReadFile(filepath.Join(run.reportDir, "report.json")); err == nil {
		s.check(json.Unmarshal(content, &report))
	}
	isGreen := report.Outcome == "passed"
	// The report of a dev loop is that of its last round.
	if isGreen && code > 0 && command != "dev" {
		s.fail(run, "GREEN REPORT after %s", ending)
	}
	return code == 0 || isGreen
}

// wantSeen is called for every pass that verify claims.
func (s *stage) wantSeen(run soakRun, version appVersion, testimonies []testimony) {
	if len(testimonies) == 0 {
		s.fail(run, "FALSE PASS: %s is at hand, and no test has asked the application", version)
	}
	for _, seen := range testimonies {
		if !seen.isOf(version, s.story.app) {
			s.fail(run, "FALSE PASS: %s is at hand, but the answers were %v and the migrations %v", version, seen.answers, seen.migrations)
		}
	}
	s.lane.counts.add("passes checked: " + s.story.app.packaging)
	s.lane.counts.add("passes checked: " + s.story.app.kind)
	if s.hasObjects {
		s.lane.counts.add("passes checked over earlier objects")
	}
}

func (s *stage) askDeployed() (seen testimony) {
	s.await("an answer from what was deployed", func() bool {
		var err error
		seen, err = s.witness.look(s.Context(), "")
		return err == nil
	})
	return seen
}

// fail gives all of the run's output. The story's other commands log the end of theirs.
func (s *stage) fail(run soakRun, format string, args ...any) {
	s.Helper()
	s.Fatalf("%s\n%s", fmt.Sprintf(format, args...), run.all())
}
