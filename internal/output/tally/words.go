package tally

import (
	"fmt"
	"slices"
	"strings"

	"github.com/verify/verify/pkg/result"
)

// String reads like "3 passed (1 flaky), 2 failed", "deploy failed; 1 test not run" or "2 images built".
func (t Totals) String() string {
	var troubles phrases
	troubles.add(t.OutputsLost, "with outputs lost")
	troubles.add(t.Leftovers, "not cleaned up")
	counts := strings.Join(slices.Concat(t.ofGoals(), t.ofTests(), troubles), ", ")
	if t.Cases.Total > 0 {
		counts += fmt.Sprintf(" (cases: %s)", t.Cases)
	}
	parts := []string{t.ofStages(), counts}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

func (t Totals) ofStages() string {
	if t.Stages == 0 && t.isUnfinished {
		return fmt.Sprint(t.goalStage, " cancelled")
	}
	var failed []string
	for _, stage := range t.FailedStages {
		failed = append(failed, fmt.Sprint(stage, " failed"))
	}
	return strings.Join(failed, ", ")
}

func (t Totals) ofGoals() phrases {
	done := effectsOf(t.Effects)
	if len(done) == 0 && t.Goals > 0 && t.ofStages() == "" {
		return phrases{fmt.Sprint("nothing to ", t.goalStage)}
	}
	return done
}

func (t Totals) ofTests() phrases {
	var counts phrases
	unrun := t.Skipped + t.Cancelled
	switch {
	case t.IsUntested:
		return phrases{"nothing was tested"}
	case t.HasRunNoTest() || t.Goals > 0 && t.Passed+t.Failed+t.Errors == 0:
		counts.addOf(unrun, "test", "not run")
		return counts
	case t.Goals > 0:
		// The checks under `test:` come after the images that are built.
		counts = phrases{fmt.Sprintf("%d %s passed", t.Passed, plural(t.Passed, "test"))}
	default:
		counts = phrases{fmt.Sprintf("%d passed", t.Passed)}
	}
	if t.Flaky > 0 {
		counts[0] += fmt.Sprintf(" (%d flaky)", t.Flaky)
	}
	counts.add(t.Failed, "failed")
	counts.add(t.Errors, "in error")
	counts.add(t.Skipped, "skipped")
	counts.add(t.Cancelled, "cancelled")
	return counts
}

func effectsOf(effects result.Effects) phrases {
	var done phrases
	done.addOf(effects.ImagesBuilt, "image", "built")
	done.addOf(effects.ImagesUpToDate, "image", "up to date")
	done.addOf(effects.ObjectsDeployed, "object", "deployed")
	done.addOf(effects.ObjectsDeleted, "object", "deleted")
	done.addOf(effects.ReleasesDeleted, "Helm release", "uninstalled")
	done.add(effects.Spared, "left in place")
	return done
}

// phrases leave out whatever there is none of.
type phrases []string

func (p *phrases) add(count int, words string) {
	if count > 0 {
		*p = append(*p, fmt.Sprintf("%d %s", count, words))
	}
}

func (p *phrases) addOf(count int, noun, words string) { p.add(count, plural(count, noun)+" "+words) }

func plural(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}
