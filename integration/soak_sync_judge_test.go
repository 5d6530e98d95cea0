//go:build integration

package integration

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
)

const (
	// longestSilence is how long the loop may say nothing after a round that does not fit the files at hand, before that is its verdict.
	longestSilence = 30 * time.Second
	// routesLag is how long after a change of pods the node may still send a request to one that has gone.
	routesLag = 5 * time.Second
)

var (
	anyRoundLine = regexp.MustCompile(`(?m)^round \d+: .*\n`)
	verdictLine  = regexp.MustCompile(`(?m)^round \d+: .* from save to verdict.*\n`)
)

// syncJudge reads every round of the loop, and holds it against the model.
type syncJudge struct {
	*syncPlayer
	// read is how much of the loop's output has been judged.
	read int
	// standing is the last verdict. A round that runs no test repeats it.
	standing syncVerdict
	// pods describes the application's pods at the last verdict, and sameSince says since when they have been so.
	pods      string
	sameSince time.Time
}

// awaitVerdict returns once the loop has given the verdict on the files at hand. Verdicts on overtaken files may come first.
func (j *syncJudge) awaitVerdict(atHand syncExpectation, overtaken []syncExpectation) {
	began, before := time.Now(), j.standing.outcome
	// finding is what is wrong with the last round unless another follows it, and excuse what it counts as if one does.
	var finding, excuse string
	for {
		line, text, hasEnded := j.nextRound(finding != "")
		switch {
		case !hasEnded:
			j.Fatal(cmp.Or(finding, "NO VERDICT on the files at hand"))
		case finding != "":
			j.counts.add(excuse)
			finding = ""
		}
		if strings.Contains(line, ": superseded") {
			j.counts.add("rounds: superseded")
			continue
		}

		difference := j.takeVerdict(line, text).differenceFrom(atHand)
		if difference == "" {
			j.countVerdict(before)
			j.wantEveryRequestAnswered(began, atHand)
			return
		}
		isPass := j.standing.outcome == syncPassed
		finding = fmt.Sprintf("WRONG VERDICT: %s\n%s\nThe round said:\n%s", line, difference, text)
		if isPass {
			finding = fmt.Sprintf("FALSE PASS: %s\n%s", line, difference)
		}
		switch {
		case j.standing.fitsOneOf(overtaken):
			excuse = "rounds: right, but overtaken"
		case isPass:
			j.Fatal(finding)
		default:
			excuse = "rounds: a wrong failure or error, run again"
		}
	}
}

// awaitRest reruns the test on the files at hand. That ends any round that an upset has started, which quitting would cut short.
func (j *syncJudge) awaitRest(atHand syncExpectation) {
	offset := j.loop.stdout.size()
	j.loop.press("")
	for !strings.Contains(j.loop.stdout.textFrom(offset)[:max(j.read-offset, 0)], ", after Enter") {
		j.awaitVerdict(atHand, nil)
	}
}

// nextRound gives a round's last line, and all that the loop said before it.
func (j *syncJudge) nextRound(isInDoubt bool) (line, text string, hasEnded bool) {
	output := &j.loop.stdout
	hasSpoken := func(text string) bool { return strings.TrimSpace(text) != "" }
	if isInDoubt && !output.awaitText(j.Context(), j.read, longestSilence, hasSpoken) {
		return "", "", false
	}
	if !output.awaitText(j.Context(), j.read, patience, anyRoundLine.MatchString) {
		return "", "", false
	}
	text = output.textFrom(j.read)
	at := anyRoundLine.FindStringIndex(text)
	j.read += at[1]
	line = strings.TrimSpace(text[at[0]:at[1]])
	j.note("  %s", line)
	j.countRound(line)
	return line, text[:at[0]], true
}

func (j *syncJudge) takeVerdict(line, text string) syncVerdict {
	j.standing.outcome = syncOutcomeOf(line)
	if repeatsTheLast := strings.Contains(line, "(0 of 1 run)") && j.standing.outcome != syncError; !repeatsTheLast {
		j.standing.syncEvidence = readSyncEvidence(text)
	}
	return j.standing
}

// wantEveryRequestAnswered finds a test that began before the application was serving again. An ordinary test would have failed.
func (j *syncJudge) wantEveryRequestAnswered(editedAt time.Time, atHand syncExpectation) {
	var pods string
	for _, pod := range j.podsMatching("app=web") {
		pods += fmt.Sprintln(pod.Name, pod.DeletionTimestamp, firstContainerID(pod))
	}
	if pods != j.pods {
		j.pods, j.sameSince = pods, time.Now()
	}
	switch {
	case j.standing.unanswered == 0 || atHand.isAppBroken:
	case editedAt.Sub(j.sameSince) < routesLag:
		j.counts.add("verdicts: with unanswered requests, after pods came or went")
	default:
		j.Fatalf("NOT SERVING: %d of the test's requests got no answer, though no pod has come or gone", j.standing.unanswered)
	}
}

func (j *syncJudge) countRound(line string) {
	j.counts.add("rounds")
	if strings.HasSuffix(line, " (synced)") {
		j.counts.add(countOfSynced)
	}
	if strings.HasSuffix(line, " (rebuilt)") {
		j.counts.add(countOfRebuilt)
	}
}

func (j *syncJudge) countVerdict(before syncOutcome) {
	j.counts.add("verdicts: " + string(j.standing.outcome))
	if before != "" && before != j.standing.outcome {
		j.counts.add(fmt.Sprintf("verdicts: turned from %s to %s", before, j.standing.outcome))
	}
}
