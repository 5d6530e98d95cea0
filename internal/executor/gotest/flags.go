package gotest

import (
	"fmt"
	"slices"
	"strings"
)

// Flags are those of `go test`, sorted by who takes them.
type Flags struct {
	// Build go to the compiler, and Run to each test binary.
	Build, Run []string
}

// The flags of `go test`. Any other is one that the tests define.
var (
	buildSwitches = []string{"a", "cover", "trimpath"}
	buildOptions  = []string{"asmflags", "covermode", "coverpkg", "gcflags", "ldflags", "mod", "modfile", "overlay", "p", "pgo"}
	runSwitches   = []string{"benchmem", "failfast", "fullpath", "short"}
	runOptions    = []string{
		"bench", "benchtime", "count", "coverprofile", "cpu", "cpuprofile", "memprofile", "outputdir", "parallel",
		"run", "shuffle", "skip", "timeout", "trace",
	}
	// Every test is verbose, and there is nothing to set apart with -args.
	needless = []string{"v", "args"}
	refusals = map[string]string{
		"race": "needs cgo, and the tests are compiled without it", "msan": "needs cgo", "asan": "needs cgo",
		"tags": "has the key goTest.tags", "json": "would hide the cases", "list": "runs no test", "fuzz": "is not supported",
		"c": "is not supported", "o": "is not supported", "exec": "is not supported",
	}
)

// ReadFlags takes a value after = or as the next word.
func ReadFlags(words []string) (flags Flags, err error) {
	for i := 0; i < len(words); i++ {
		word := words[i]
		name, value, hasValue := strings.Cut(strings.TrimPrefix(strings.TrimLeft(word, "-"), "test."), "=")
		if !strings.HasPrefix(word, "-") {
			name = ""
		}
		if !hasValue && (slices.Contains(buildOptions, name) || slices.Contains(runOptions, name)) {
			i++
			if i == len(words) {
				return flags, fmt.Errorf("%s needs a value", word)
			}
			value, hasValue = words[i], true
		}
		spelt := name
		if hasValue {
			spelt += "=" + value
		}
		switch {
		case refusals[name] != "":
			return flags, fmt.Errorf("-%s %s", name, refusals[name])
		case slices.Contains(needless, name):
		case slices.Contains(buildSwitches, name), slices.Contains(buildOptions, name):
			flags.Build = append(flags.Build, "-"+spelt)
		case slices.Contains(runSwitches, name), slices.Contains(runOptions, name):
			flags.Run = append(flags.Run, "-test."+spelt)
		default:
			flags.Run = append(flags.Run, word)
		}
	}
	return flags, nil
}
