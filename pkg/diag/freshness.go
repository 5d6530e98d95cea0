package diag

import "github.com/verify/verify/pkg/result"

// Stale is a pod of the application that runs older code or config than the run is about.
type Stale struct {
	// Description reads like "pod shop-x of deployment/shop runs shop:v1, and not shop:v2".
	Description string
	// Stopping says that the pod is being deleted.
	Stopping bool
	// OtherImage says that its workload asks for the other image, and AsDeployed that this run deployed it so.
	OtherImage, AsDeployed bool
	// LeftOver says that it, or config that it reads, is there only because an earlier run or deploy left it.
	LeftOver bool
	// Restart is a command that would get rid of it, if there is one.
	Restart string
}

// StalePod explains why tests cannot start while that pod is there.
func StalePod(s Stale) *result.Diagnosis { return apply(staleRules(), s) }

func staleRules() []rule[Stale] {
	return []rule[Stale]{
		{
			Rule{
				"stale-pod-stopping", result.Progressing, "A pod with older code or config is stopping, and could still answer a test.",
				"Have the application exit on SIGTERM, or shorten its terminationGracePeriodSeconds.",
			},
			func(s Stale) *finding { return found("%s, and has not stopped yet", s.Description).when(s.Stopping) },
		},
		{
			Rule{
				"other-image-deployed", result.Hopeless, "A manifest asks for another version of an image that the run built or was given.",
				"Write the artifact's name as the image. If the other version is meant, write it with its digest.",
			},
			func(s Stale) *finding { return found("%s", s.Description).when(s.OtherImage && s.AsDeployed) },
		},
		{
			Rule{
				"leftover-in-use", result.Hopeless, "The application uses what an earlier run or deploy left, and the config no longer has.",
				"Delete it, and run again.",
			},
			func(s Stale) *finding {
				return found("%s", s.Description).fixedBy("Delete it, and run again: %s", s.Restart).when(s.LeftOver)
			},
		},
		{
			Rule{
				"stale-pod", result.MayHeal, "A pod of the application runs older code or config, and the run cannot replace it.",
				"Replace or delete it, so that no test can reach it.",
			},
			func(s Stale) *finding {
				f := found("%s", s.Description)
				if s.Restart != "" {
					return f.fixedBy("Replace it: %s", s.Restart)
				}
				if s.OtherImage {
					return f.fixedBy("Deploy the run's image there, or delete it. To test what is deployed, name that image with --images.")
				}
				return f
			},
		},
	}
}

// ApplicationReplaced explains that another run or a GitOps controller has changed the application, as described.
func ApplicationReplaced(description string) *result.Diagnosis {
	return apply(replacedRules(), description)
}

func replacedRules() []rule[string] {
	return []rule[string]{{
		Rule{
			"application-replaced", result.Hopeless, "Another run or a GitOps controller has put its own version in the place of this run's.",
			"Give each run a namespace of its own, as --ephemeral-namespace does, or pause the controller while the tests run.",
		},
		func(description string) *finding { return found("%s", description) },
	}}
}
