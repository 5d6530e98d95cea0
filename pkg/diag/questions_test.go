package diag_test

import (
	"slices"
	"testing"
	"time"

	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/result"
)

func TestEachQuestionPicksItsRulesFromTheCatalogue(t *testing.T) {
	for name, c := range map[string]struct {
		ask  func(*result.Diagnosis) bool
		want []string
	}{
		"Queued":         {diag.Queued, []string{"quota-queued", "job-queued", "capacity-queued"}},
		"QueuedForQuota": {diag.QueuedForQuota, []string{"quota-queued"}},
		"ProbeFailing":   {diag.ProbeFailing, []string{"probe-failing"}},
		"PodHeldOpen":    {diag.PodHeldOpen, []string{"pod-held-open"}},
	} {
		var got []string
		for _, section := range diag.Catalogue() {
			for _, rule := range section.Rules {
				if c.ask(&result.Diagnosis{Code: rule.Code}) {
					got = append(got, rule.Code)
				}
			}
		}
		if !slices.Equal(got, c.want) || c.ask(nil) {
			t.Errorf("%s holds for %v, want %v; for nil: %t", name, got, c.want, c.ask(nil))
		}
	}
}

func TestAWaitThatTimedOutNamesItsBlocker(t *testing.T) {
	blocker := &result.Diagnosis{Code: "not-ready", State: result.MayHeal, Cause: "deployment/shop is not ready", Fix: "Look."}
	got := diag.WaitTimedOut(time.Minute, blocker)
	want := diag.Ended(diag.Ending{Timeout: time.Minute}, diag.Facts{}).Cause + ": deployment/shop is not ready"
	if got.Cause != want || got.Code != "not-ready" || got.Fix != "Look." {
		t.Errorf("got %+v, want the cause %q", got, want)
	}
	if blocker.Cause != "deployment/shop is not ready" {
		t.Errorf("the blocker was changed to %+v", blocker)
	}
}
