package diag

import "github.com/verify/verify/pkg/result"

// EngineCall is a call to a Docker engine that failed.
type EngineCall struct {
	// Action reads like "create the container".
	Action  string
	Message string
	// Unreachable says that the engine did not answer.
	Unreachable bool
}

// EngineRefused explains a failed call.
func EngineRefused(call EngineCall) *result.Diagnosis { return apply(engineRules(), call) }

func engineRules() []rule[EngineCall] {
	return []rule[EngineCall]{
		{
			Rule{
				"docker-unreachable", result.Hopeless, "There is no Docker engine, or the user may not use it.",
				"Start Docker, or point DOCKER_HOST or the Docker context at it. To run as a Job instead, pass `--mode cluster` or set `executionMode: {kubernetesCluster: {}}`.",
			},
			func(c EngineCall) *finding {
				return found("cannot %s: the Docker engine is unreachable", c.Action).citing(c.Message).when(c.Unreachable)
			},
		},
		{
			Rule{"docker-refused", result.Hopeless, "The Docker engine refused a request.", ""},
			func(c EngineCall) *finding { return found("cannot %s: %s", c.Action, c.Message) },
		},
	}
}
