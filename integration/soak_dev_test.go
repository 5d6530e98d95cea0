//go:build integration && soak

package integration

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

var roundLine = regexp.MustCompile(`(?m)^round \d+: (.*), after .*\n`)

// driveDev makes the round's edits, and judges the verdict on each.
func (s *stage) driveDev(run soakRun, round soakRound) {
	loop := &soakLoop{stage: s, run: run, disturbance: round.disturbance}
	loop.judgeVerdict(round.version, nil)
	var overtaken *appVersion
	for _, edit := range round.edits {
		if run.hasEnded() {
			return
		}
		s.lane.note("    edit to %s", edit.version)
		s.story.app.setVersion(s.project, edit.version)
		if edit.isHasty {
			time.Sleep(3 * round.delay)
			overtaken = &edit.version
			continue
		}
		loop.judgeVerdict(edit.version, overtaken)
		overtaken = nil
	}
}

type soakLoop struct {
	stage       *stage
	run         soakRun
	disturbance disturbance
	// read is how many of the loop's verdicts have been dealt with.
	read int
}

// judgeVerdict waits for the verdict on the version at hand. One on an overtaken version, which was at hand a moment ago, may come first.
func (l *soakLoop) judgeVerdict(atHand appVersion, overtaken *appVersion) {
	s := l.stage
	for {
		verdict, isGiven := l.nextVerdict()
		if !isGiven {
			return
		}
		s.lane.note("    verdict: %s", verdict)
		if strings.HasPrefix(verdict, "superseded") {
			s.lane.counts.add("dev verdicts: superseded")
			continue
		}
		testimonies := s.witness.take(l.run.name)
		if !strings.HasPrefix(verdict, "1 passed (") {
			s.lane.counts.add("dev verdicts: not passed")
			if slices.Contains([]disturbance{undisturbed, withKeep, withKill}, l.disturbance) {
				s.fail(l.run, "UNEXPLAINED ENDING: dev, %s: %s", l.disturbance, verdict)
			}
			return
		}
		s.lane.counts.add("dev verdicts: passed")
		if overtaken == nil {
			s.wantSeen(l.run, atHand, testimonies)
			return
		}
		// The test of a superseded round may have asked too. The last to ask is the one that passed.
		testimonies = testimonies[max(len(testimonies)-1, 0):]
		if len(testimonies) == 0 || !testimonies[0].isOf(*overtaken, s.story.app) {
			s.wantSeen(l.run, atHand, testimonies)
			return
		}
		overtaken = nil
	}
}

// nextVerdict gives none if the loop has ended without one.
func (l *soakLoop) nextVerdict() (verdict string, isGiven bool) {
	var lines [][]string
	l.stage.await("the dev loop's verdict", func() bool {
		hasEnded := l.run.hasEnded()
		lines = roundLine.FindAllStringSubmatch(l.run.all(), -1)
		return hasEnded || len(lines) > l.read
	})
	if len(lines) == l.read {
		return "", false
	}
	l.read++
	return lines[l.read-1][1], true
}
