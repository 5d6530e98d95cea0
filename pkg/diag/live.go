package diag

import "github.com/verify/verify/pkg/result"

// syncedTrouble describes a container that the dev loop has given new files.
type syncedTrouble struct {
	description string
	hasEnded    bool
}

// SyncedProcessEnded explains that a process has ended before it was ready, after the dev loop restarted it with new files.
func SyncedProcessEnded(description string) *result.Diagnosis {
	return apply(syncedRules(), syncedTrouble{description, true})
}

// SyncedNotReady explains the wait for a container that is to run the dev loop's new files.
func SyncedNotReady(description string) *result.Diagnosis {
	return apply(syncedRules(), syncedTrouble{description, false})
}

func syncedRules() []rule[syncedTrouble] {
	return []rule[syncedTrouble]{
		{
			Rule{
				"synced-process-ended", result.Hopeless, "The application does not start with the files that were synced.",
				"Fix the error in its output, and save again.",
			},
			func(t syncedTrouble) *finding { return found("%s", t.description).when(t.hasEnded) },
		},
		{
			Rule{
				"synced-not-ready", result.MayHeal, "A replica does not yet answer with the files that were synced.",
				"If this lasts, press r to rebuild and redeploy everything.",
			},
			func(t syncedTrouble) *finding { return found("%s", t.description) },
		},
	}
}
