//go:build integration

package integration

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
)

// syncStory is what one user does under one dev loop. The seed and its number fix all of it but the timing.
type syncStory struct {
	seed  uint64
	index int
	first modelFiles
	edits []syncEdit
}

// syncEdit is one or more saves, after the last of which the user waits for the verdict.
type syncEdit struct {
	kind  string
	saves []syncSave
	// upset is nil if the cluster is left in peace.
	upset   *syncUpset
	upsetAt syncMoment
	// upsetSeed picks the pod or the streams.
	upsetSeed uint64
}

type syncSave struct {
	// at counts from the save before.
	at     syncMoment
	change fileChange
	after  modelFiles
}

// syncMoment is a point in a round. It is told by the loop's output, so it means the same on a fast and on a slow machine.
type syncMoment string

const (
	beforeTheSave    syncMoment = "before the save"
	rightAfterSaving syncMoment = "right after the save"
	onceTheLoopActs  syncMoment = "once the loop has spoken"
	onceTheTestRuns  syncMoment = "once the test has begun"
)

var momentsAfterASave = []syncMoment{rightAfterSaving, onceTheLoopActs, onceTheTestRuns}

// syncAuthor draws a story.
type syncAuthor struct {
	random *rand.Rand
	files  modelFiles
	// sound has the files after each edit that left no syntax error, the oldest first.
	sound []modelFiles
	// saves are those of the edit being drawn, and nextAt says when its next one is made.
	saves  []syncSave
	nextAt syncMoment
	words  int
}

func drawSyncStory(seed uint64, index, edits int) syncStory {
	story := syncStory{seed: seed, index: index, first: firstSyncFiles()}
	a := &syncAuthor{random: rand.New(rand.NewPCG(seed, uint64(index))), files: story.first, sound: []modelFiles{story.first}}
	var deck []syncEditKind
	for number := 1; number <= edits; number++ {
		if len(deck) == 0 {
			deck = a.shuffledKinds()
		}
		kind := deck[0]
		deck = deck[1:]
		// The last files are built afresh, which says more if they run.
		if number == edits && kind.leavesSyntaxError {
			kind = changeInApp
		}
		story.edits = append(story.edits, a.drawEdit(kind))
	}
	return story
}

// shuffledKinds is dealt out like cards, so that even a short story has most kinds.
func (a *syncAuthor) shuffledKinds() []syncEditKind {
	var deck []syncEditKind
	for _, kind := range syncEditKinds {
		deck = append(deck, slices.Repeat([]syncEditKind{kind}, kind.cards)...)
	}
	a.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	return deck
}

func (a *syncAuthor) drawEdit(kind syncEditKind) syncEdit {
	before := a.files
	a.saves, a.nextAt = nil, rightAfterSaving
	a.mendSyntaxErrors()
	kind.draw(a)
	for a.isAmbiguous(before) {
		a.mendSyntaxErrors()
		a.change(syncTestTree)
	}
	if a.files.expectation().answer != "" {
		a.sound = append(a.sound, a.files)
	}

	edit := syncEdit{kind: kind.name, saves: a.saves}
	if a.random.IntN(5) == 0 {
		edit.upset = anyOf(a.random, syncUpsets)
		edit.upsetAt = anyOf(a.random, edit.upset.moments)
		edit.upsetSeed = a.random.Uint64()
	}
	return edit
}

// isAmbiguous reports whether the verdict on the edit's last save could be taken for one on earlier files.
func (a *syncAuthor) isAmbiguous(before modelFiles) bool {
	last := a.files.expectation()
	earlier := a.saves[:max(len(a.saves)-1, 0)]
	looksLikeTheLast := func(save syncSave) bool { return save.after.expectation() == last }
	return before.expectation() == last || slices.ContainsFunc(earlier, looksLikeTheLast)
}

func (a *syncAuthor) save(changes ...fileChange) {
	for _, change := range changes {
		a.files = maps.Clone(a.files)
		change.applyToModel(a.files)
		a.saves = append(a.saves, syncSave{at: a.nextAt, change: change, after: a.files})
		a.nextAt = rightAfterSaving
	}
}

// newWord has not been used in the story yet.
func (a *syncAuthor) newWord() string {
	a.words++
	return fmt.Sprintf("word%05d", a.words)
}

func anyOf[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }
