//go:build integration && soak

package integration

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestSoakAHundredRoundsOfDevLeakNothing(t *testing.T) {
	p := newProject(t)
	p.needsLocalNode()
	p.write("run.sh", "echo 0")
	p.write("web.yaml", web("hello", ""))
	p.tests(entry("check", "sh /run.sh", "files: {/run.sh: run.sh}") +
		"manifests: {rawYaml: [web.yaml]}\nsetup: [{forward: {resource: service/web, as: WEB}}]")
	l := p.dev("-v", "--tail", "--report-dir=out")
	// The least of some rounds, since connections close in their own time.
	var early, late [3]int
	for round := 1; round <= 100; round++ {
		text := l.until(`Round ended.*\n`)
		if !strings.Contains(text, fmt.Sprintf("round %d: 1 passed", round)) {
			t.Fatalf("round %d:\n%s", round, text)
		}
		match := regexp.MustCompile(`"goroutines"=(\d+) "heapKiB"=(\d+)`).FindStringSubmatch(text)
		for i, now := range []int{must(strconv.Atoi(match[1])), must(strconv.Atoi(match[2])), len(must(os.ReadDir(fmt.Sprintf("/proc/%d/fd", l.cmd.Process.Pid))))} {
			if least := map[int]*int{1: &early[i], 9: &late[i]}[(round-1)/10]; least != nil && (*least == 0 || now < *least) {
				*least = now
			}
		}
		if round%5 == 0 {
			p.write("web.yaml", web("hello", "")+fmt.Sprintf("\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: extra-%d}}", round))
		} else {
			p.write("run.sh", fmt.Sprint("echo ", time.Now().UnixNano()))
		}
	}
	t.Logf("goroutines, heap in KiB and open files: %v in rounds 11 to 20, %v in rounds 91 to 100", early, late)
	if late[0] > early[0]+2 || late[1] > early[1]+512 || late[2] > early[2]+1 {
		t.Error("they have grown")
	}
	l.signal(syscall.SIGTERM).finishes(143)
	p.wantApplication()
}
