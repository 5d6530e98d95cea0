package diag

import "github.com/verify/verify/pkg/result"

// Crashed explains the exit of an application's container, for a caller that does not wait for its restart.
func Crashed(e Exit) *result.Diagnosis {
	// These say more than that it crashed, and their fixes hold for an application too.
	if e.neverRan() {
		return apply(exitRules(), e)
	}
	return apply(crashRules(), e)
}

func crashRules() []rule[Exit] {
	return []rule[Exit]{{
		Rule{
			"crashed", result.Hopeless, "A container of the application has exited, and `verify dev` does not wait for its restart.",
			"The next save deploys again.",
		},
		func(e Exit) *finding {
			ended := apply(exitRules(), e)
			return found("%s", ended.Cause).citing(ended.Evidence...)
		},
	}}
}
