//go:build integration

package integration

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/verify/verify/integration/faultproxy"
)

// longestHesitation bounds the wait for a moment, which never comes if a save starts no round.
const longestHesitation = 10 * time.Second

// syncPlayer acts a story out under a real dev loop.
type syncPlayer struct {
	*project
	story   syncStory
	counts  *soakCounts
	disk    projectDisk
	relay   *faultproxy.Relay
	loop    *devLoop
	judge   *syncJudge
	history []string
}

func playSyncStory(p *project, story syncStory, counts *soakCounts) {
	s := &syncPlayer{project: p.withBuildTools(), story: story, counts: counts, disk: projectDisk{p.dir, p.TempDir()}}
	s.relay = p.throughRelay(0)
	p.Cleanup(func() {
		if p.Failed() {
			recent := s.history[max(len(s.history)-60, 0):]
			p.Logf("seed %d, story %d ended with:\n%s", story.seed, story.index, strings.Join(recent, "\n"))
		}
	})
	for _, change := range (modelFiles{}).changesTo(story.first) {
		p.check(change.applyToDisk(s.disk))
	}
	s.loop = p.dev()
	s.judge = &syncJudge{syncPlayer: s}
	files := story.first
	s.judge.awaitVerdict(files.expectation(), nil)

	wasTurbulent := false
	for number, edit := range story.edits {
		s.note("edit %d: %s", number+1, edit.kind)
		s.makeEdit(edit)
		// A round on earlier files may end before the loop can know of the last save.
		var overtaken []syncExpectation
		isTurbulent := edit.upset != nil || len(edit.saves) > 1
		if wasTurbulent || isTurbulent {
			overtaken = append(overtaken, files.expectation())
		}
		last := len(edit.saves) - 1
		for _, save := range edit.saves[:last] {
			overtaken = append(overtaken, save.after.expectation())
		}
		files, wasTurbulent = edit.saves[last].after, isTurbulent
		s.judge.awaitVerdict(files.expectation(), overtaken)
		counts.add(countOfEdits)
		counts.add("edits: " + edit.kind)
	}
	s.quit(files.expectation())
	s.compareWithAFreshBuild(files.expectation())
}

func (s *syncPlayer) note(format string, args ...any) {
	s.history = append(s.history, time.Now().Format("15:04:05.000 ")+fmt.Sprintf(format, args...))
}

func (s *syncPlayer) makeEdit(edit syncEdit) {
	if edit.upsetAt == beforeTheSave {
		s.upset(edit)
	}
	var savedAt int
	for _, save := range edit.saves {
		s.awaitMoment(save.at, savedAt)
		savedAt = s.loop.stdout.size()
		s.note("  %s", save.change)
		s.check(save.change.applyToDisk(s.disk))
	}
	if edit.upset != nil && edit.upsetAt != beforeTheSave {
		s.awaitMoment(edit.upsetAt, savedAt)
		s.upset(edit)
	}
}

// awaitMoment takes the size that the loop's output had at the save.
func (s *syncPlayer) awaitMoment(moment syncMoment, savedAt int) {
	s.loop.stdout.awaitText(s.Context(), savedAt, longestHesitation, func(text string) bool {
		switch moment {
		case onceTheLoopActs:
			return text != ""
		case onceTheTestRuns:
			return strings.Contains(text, syncTestBegan) || verdictLine.MatchString(text)
		default:
			return true
		}
	})
}

func (s *syncPlayer) upset(edit syncEdit) {
	if edit.upset.cause(s, rand.New(rand.NewPCG(edit.upsetSeed, 0))) {
		s.note("  %s, %s", edit.upset.name, edit.upsetAt)
		s.counts.add(edit.upset.countName())
	}
}

// quit wants the exit code to be the last verdict's, and nothing left.
func (s *syncPlayer) quit(want syncExpectation) {
	s.judge.awaitRest(want)
	s.loop.press("q")
	s.loop.finishes(exitCodeOf(want))
	s.await("the application to be gone", func() bool { return len(s.application()) == 0 })
}

func exitCodeOf(want syncExpectation) int {
	if want.passes {
		return 0
	}
	return 1
}

// compareWithAFreshBuild checks the model itself, against a run that shares no cache, image or namespace with the loop.
func (s *syncPlayer) compareWithAFreshBuild(want syncExpectation) {
	fresh := newSerialProject(s.TB).withBuildTools()
	s.shell(s.dir, `cp -a verify.yaml web.yaml app checks "$COPY"`, "COPY="+fresh.dir)
	fresh.replaceIn("verify.yaml", "context: app", "context: app, docker: {noCache: true}")
	run := fresh.start("run")
	<-run.ended
	outcomes := map[int]syncOutcome{0: syncPassed, 1: syncFailed}
	verdict := syncVerdict{outcomes[run.cmd.ProcessState.ExitCode()], readSyncEvidence(run.stdout.String())}
	if difference := verdict.differenceFrom(want); difference != "" {
		s.Fatalf("WRONG MODEL: a fresh build differs from it:\n%s", difference)
	}
	s.counts.add(countOfFreshBuilds)
}
