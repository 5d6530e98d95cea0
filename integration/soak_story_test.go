//go:build integration && soak

package integration

import (
	"fmt"
	"math/rand/v2"
	"time"
)

const roundsInAStory = 5

// story is plain data, so that a seed and an index always give the same one. Only the timing differs when it is played again.
type story struct {
	app    soakApp
	rounds []soakRound
}

// appVersion is what the application answers with. One half comes from its image, and the other from a ConfigMap.
type appVersion struct{ source, config string }

func (v appVersion) String() string { return v.source + "_" + v.config }

type disturbance string

const (
	undisturbed disturbance = "undisturbed"
	withKeep    disturbance = "--keep"
	withFaults  disturbance = "API faults"
	withKill    disturbance = "kill -9"
	withTerm    disturbance = "SIGTERM"
	withRival   disturbance = "a rival"
)

// soakRound is one command. A dev loop is one round, however many edits it sees.
type soakRound struct {
	command     string
	version     appVersion
	disturbance disturbance
	// edits are made while dev runs. Each changes one file.
	edits []devEdit

	// A signal is sent, or a rival started, once the command has printed afterLines lines and delay has passed.
	afterLines int
	delay      time.Duration
	// rivalVersion is in a folder of its own. With sharesRunID, both runs are given the same id.
	rivalVersion appVersion
	sharesRunID  bool
	faultSeed    uint64
	faultShare   float64

	// sweeps says that clean follows, and not the next round at once.
	sweeps bool
}

type devEdit struct {
	version appVersion
	// isHasty says that the next edit follows without a wait for the verdict.
	isHasty bool
}

func (r soakRound) String() string {
	text := fmt.Sprintf("%s of %s, %s", r.command, r.version, r.disturbance)
	switch r.disturbance {
	case withKill, withTerm:
		text += fmt.Sprintf(" %s after line %d", r.delay, r.afterLines)
	case withRival:
		text += fmt.Sprintf(" with %s, %s after line %d (same run id: %t)", r.rivalVersion, r.delay, r.afterLines, r.sharesRunID)
	case withFaults:
		text += fmt.Sprintf(" in %.0f%% of requests", 100*r.faultShare)
	default:
	}
	return text
}

// oneOf picks with equal chances, so a choice that is listed twice is twice as likely.
func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// author draws one story.
type author struct {
	random *rand.Rand
	index  int
	// versions are those that the project has had, the one at hand last.
	versions []appVersion
	words    int
}

func drawStory(seed uint64, index int) story {
	a := &author{random: rand.New(rand.NewPCG(seed, uint64(index))), index: index}
	a.versions = []appVersion{a.newVersion()}
	s := story{app: drawApp(a.random, index)}
	for range roundsInAStory {
		s.rounds = append(s.rounds, a.round())
	}
	s.rounds[roundsInAStory-1].sweeps = true
	return s
}

// newWord is of the same length every time, so that no edit shows in a file's size.
func (a *author) newWord(prefix string) string {
	a.words++
	return fmt.Sprintf("%s%d-%02d", prefix, a.index, a.words)
}

func (a *author) newVersion() appVersion { return appVersion{a.newWord("s"), a.newWord("c")} }

func (a *author) edit(kinds ...string) appVersion {
	version := a.versions[len(a.versions)-1]
	switch oneOf(a.random, kinds...) {
	case "source":
		version.source = a.newWord("s")
	case "config":
		version.config = a.newWord("c")
	case "both":
		version = a.newVersion()
	case "revert":
		version = oneOf(a.random, a.versions...)
	}
	a.versions = append(a.versions, version)
	return version
}

func (a *author) round() soakRound {
	random := a.random
	r := soakRound{
		command:    oneOf(random, "run", "run", "run", "run", "deploy", "dev"),
		version:    a.edit("source", "source", "config", "config", "config", "both", "revert", "nothing"),
		afterLines: random.IntN(10),
		delay:      time.Duration(random.IntN(600)) * time.Millisecond,
		faultSeed:  random.Uint64(),
		faultShare: oneOf(random, 0.01, 0.03, 0.1),
		sweeps:     random.IntN(6) == 0,
	}
	if r.command == "deploy" {
		// What is deployed is asked once the command has ended, and by then a rival would be free to change it.
		r.disturbance = oneOf(random, undisturbed, undisturbed, undisturbed, withFaults, withKill, withTerm)
	} else {
		r.disturbance = oneOf(random, undisturbed, undisturbed, withKeep, withFaults, withKill, withTerm, withRival)
	}
	if r.disturbance == withRival {
		r.rivalVersion = appVersion{r.version.source, a.newWord("c")}
		if random.IntN(3) == 0 {
			r.rivalVersion.source = a.newWord("s")
		}
		r.sharesRunID = random.IntN(3) == 0
		if random.IntN(2) == 0 {
			r.afterLines, r.delay = 0, 0
		}
	}
	if r.command == "dev" {
		r.afterLines *= 2
		if r.disturbance == undisturbed && random.IntN(2) == 0 {
			r.edits = append(r.edits, devEdit{version: a.edit("source", "config"), isHasty: true})
		}
		r.edits = append(r.edits, devEdit{version: a.edit("source", "config")})
	}
	return r
}
