// Testrunner is the entrypoint of a goTest's image. It runs each package's test binary in that package's folder.
//
// It is compiled by the user's toolchain, and so keeps to the standard library of Go 1.20.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// testedPackage is an entry of packages.json, which lies beside this program.
type testedPackage struct {
	ImportPath, Dir, Binary string
	// Tests names its top-level tests, examples and fuzz targets.
	Tests []string
}

// marker begins the lines that are not a test's own output, as it does under -test.v=test2json.
const marker = "\x16"

func main() {
	passed, err := run(filepath.Join(filepath.Dir(os.Args[0]), "packages.json"), os.Args[1:])
	if err != nil {
		fmt.Println(err)
	}
	if !passed {
		os.Exit(1)
	}
}

func run(list string, args []string) (passed bool, err error) {
	text, err := os.ReadFile(list)
	if err != nil {
		return false, err
	}
	var packages []testedPackage
	if err := json.Unmarshal(text, &packages); err != nil {
		return false, err
	}
	// The shard is not taken from the environment, where a user's SHARD_TOTAL would leave tests out.
	index, total := 0, 1
	if len(args) > 0 && strings.HasPrefix(args[0], "-verify.shard=") {
		if _, err := fmt.Sscanf(args[0], "-verify.shard=%d/%d", &index, &total); err != nil {
			return false, err
		}
		args = args[1:]
	}

	passed = true
	dealt := 0
	for _, p := range packages {
		ofOthers := otherShardsTests(p.Tests, dealt, index, total)
		dealt += len(p.Tests)
		if len(ofOthers) == 0 || len(ofOthers) < len(p.Tests) {
			passed = runPackage(p, skipping(ofOthers, args)) && passed
		}
	}
	return passed, nil
}

// otherShardsTests deals the tests out in turn. dealt counts those of the packages before.
func otherShardsTests(tests []string, dealt, index, total int) []string {
	var others []string
	for i, test := range tests {
		if total > 1 && (dealt+i)%total != index {
			others = append(others, test)
		}
	}
	return others
}

// skipping leaves -test.run to the user, and adds to any -test.skip of theirs.
func skipping(tests, args []string) []string {
	if len(tests) == 0 {
		return args
	}
	const flag = "-test.skip="
	skip := flag + "^(" + strings.Join(tests, "|") + ")$"
	var others []string
	theirs := ""
	for _, arg := range args {
		if strings.HasPrefix(arg, flag) {
			theirs = strings.TrimPrefix(arg, flag)
		} else {
			others = append(others, arg)
		}
	}
	if theirs != "" {
		skip += "|" + theirs
	}
	return append([]string{skip}, others...)
}

func runPackage(p testedPackage, args []string) (passed bool) {
	fmt.Printf("%s=== PACKAGE %s\n", marker, p.ImportPath)
	command := exec.Command(p.Binary, append([]string{"-test.v=test2json", "-test.paniconexit0"}, args...)...)
	// One stream keeps a panic in order with the test that it ends.
	command.Dir, command.Stdout, command.Stderr = p.Dir, os.Stdout, os.Stdout
	if err := command.Run(); err != nil {
		fmt.Printf("%s=== FAILED %s: %v\n", marker, p.ImportPath, err)
		return false
	}
	return true
}
