package plan

import (
	"fmt"
	"slices"

	"github.com/verify/verify/pkg/config"
)

// HideSecrets tells the Masker of those of every test, selected or not, since any host command can print them.
func (s Settings) HideSecrets(pipeline *config.Pipeline) {
	var values []string
	for _, test := range pipeline.Tests {
		for _, name := range test.SecretEnv {
			// A value that another has overridden is still a secret.
			values = append(values, s.Environ[name])
			for _, variable := range s.Env {
				if variable.Name == name {
					values = append(values, variable.Value)
				}
			}
		}
	}
	s.Masker.Add(values...)
}

// secret prefers --env and --env-file to the environment, as everything does.
func (s Settings) secret(name string) (value string, isSet bool) {
	for _, variable := range slices.Backward(s.Env) {
		if variable.Name == name {
			return variable.Value, true
		}
	}
	value, isSet = s.Environ[name]
	return value, isSet
}

func (p *planner) readSecrets(test config.Test) map[string]string {
	secrets := map[string]string{}
	for i, name := range test.SecretEnv {
		value, isSet := p.plan.Settings.secret(name)
		secrets[name] = value
		switch {
		case !isSet && p.plan.Settings.WillNotRun:
			p.warnf("%s: %s is not set in the environment, and a run will need it", test.Name, name)
		case !isSet:
			p.problems.Add(test.Errorf(fmt.Sprint("secretEnv.", i), "%s is not set in the environment", name))
		case value == "":
			p.warnf("%s: %s is set, but empty", test.Name, name)
		}
	}
	return secrets
}
