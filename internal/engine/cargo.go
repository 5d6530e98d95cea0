package engine

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/executor/ship"
	"github.com/verify/verify/internal/output/mask"
	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
)

// cargo is what a test takes into its container, and brings back.
type cargo struct {
	shard   k8sjob.Shard
	secrets map[string]string
	files   []k8sjob.Shipment
	outputs []string
}

// env is for the places where a secret is a plain variable.
func (c cargo) env() []corev1.EnvVar {
	env := c.shard.Env()
	for _, name := range slices.Sorted(maps.Keys(c.secrets)) {
		env = append(env, corev1.EnvVar{Name: name, Value: c.secrets[name]})
	}
	return env
}

func (c *composer) cargoOf(test config.Test) (cargo, error) {
	load := cargo{shard: k8sjob.Shard{Index: c.shard, Total: test.Shards}, secrets: map[string]string{}, outputs: test.Outputs}
	var problems textfile.Problems
	for i, name := range test.SecretEnv {
		value, set := c.secret(name)
		switch load.secrets[name] = value; {
		case !set && !c.settings.Looking:
			problems.Add(test.Errorf(fmt.Sprint("secretEnv.", i), "%s is not set in the environment", name))
		case !set:
			c.warn(test.Name, name+" is not set in the environment, and a run will need it")
		case value == "":
			c.warn(test.Name, name+" is set, but empty")
		}
	}
	var err error
	load.files, err = c.shipments.of(test)
	return load, textfile.Join(problems.Err(), err)
}

// secret prefers --env and --env-file to the environment, as everything does.
func (p *Plan) secret(name string) (value string, set bool) {
	for _, variable := range slices.Backward(p.settings.Env) {
		if variable.Name == name {
			return variable.Value, true
		}
	}
	value, set = p.settings.Environ[name]
	return value, set
}

// Masker hides the secrets of every test, selected or not, since any host command can print them.
func (p *Plan) Masker() mask.Masker {
	values := map[string]bool{}
	for _, test := range p.config.Tests {
		for _, name := range test.SecretEnv {
			value, _ := p.secret(name)
			values[value], values[p.settings.Environ[name]] = true, true
		}
	}
	return mask.New(slices.Collect(maps.Keys(values))...)
}

// shipments reads a set of files once, however many tests and attempts ship it.
type shipments struct {
	mu   sync.Mutex
	read map[string][]k8sjob.Shipment
}

// sourcesOf maps each of the test's targets to the path on this machine.
func sourcesOf(test config.Test) map[string]string {
	sources := make(map[string]string, len(test.Files))
	for target, source := range test.Files {
		sources[target] = test.Beside("files."+target, source)
	}
	return sources
}

func (s *shipments) of(test config.Test) (all []k8sjob.Shipment, err error) {
	sources := sourcesOf(test)
	key := fmt.Sprintf("%q", sources)
	s.mu.Lock()
	defer s.mu.Unlock()
	if known, read := s.read[key]; read {
		return known, nil
	}
	var reader ship.Reader
	for _, target := range slices.Sorted(maps.Keys(sources)) {
		shipment, err := reader.Read(sources[target], target)
		if err != nil {
			return nil, test.Errorf("files."+target, "%v", err)
		}
		all = append(all, shipment)
	}
	s.read[key] = all
	return all, nil
}
