package owner

import (
	"cmp"
	"fmt"

	"github.com/verify/verify/internal/cluster/owner/marks"
)

// Identity is who marks objects, and for how long. The process is always this one.
type Identity struct {
	RunID    string
	Lifetime marks.Lifetime
	// Project is the same for every checkout of one project.
	Project string
	// Namespace is the one in which the run works. IsEphemeral says that it was made for the run alone.
	Namespace   string
	IsEphemeral bool
}

// standing is what an object or a release is to a run.
type standing int

const (
	// foreign things were made by someone else, or by another project. A run may update them, and never deletes them.
	foreign standing = iota
	// own things were created or adopted by this run, and go when it ends.
	own
	// deployed things were made by this project's deploy, and stay until it deletes them.
	deployed
	// abandoned things were made for a run of this project that has ended. Its next run adopts them.
	abandoned
	// inUse things are held by another run that is not known to be dead.
	inUse
)

// standingOf judges marks, given what is known of their holder's process.
func (id Identity) standingOf(m marks.Marks, process marks.Status) standing {
	switch {
	case IsHeldByAnother(m, process):
		return inUse
	case id.HasMadeForRun(m) && isHeldHere(m):
		return own
	case id.HasMadeForRun(m):
		return abandoned
	case id.HasDeployed(m):
		return deployed
	}
	return foreign
}

func (id Identity) judge(m marks.Marks) standing { return id.standingOf(m, marks.OfOwner(m.Holder)) }

func isHeldHere(m marks.Marks) bool { return m.Holder == marks.Owner() }

// IsHeldByAnother reports whether another process holds the thing, and is not known to be dead. An equal run id says nothing.
func IsHeldByAnother(m marks.Marks, process marks.Status) bool {
	return m.Holder != "" && !isHeldHere(m) && process != marks.Dead
}

// HasDeployed reports whether this project's deploy created the thing. Version 1 names no project, and so stands for any.
func (id Identity) HasDeployed(m marks.Marks) bool {
	return m.Lifetime == marks.UntilDeleted && (m.Project == id.Project || m.Project == "")
}

// HasMadeForRun reports whether a run of this project created the thing. Version 1 names no project, and so stands for any.
func (id Identity) HasMadeForRun(m marks.Marks) bool {
	return m.Lifetime == marks.ForRun && (m.Project == id.Project || m.Project == "")
}

// IsAbandoned reports whether a run of this project created the thing, and is known to have ended.
func (id Identity) IsAbandoned(m marks.Marks) bool { return id.judge(m) == abandoned }

// NewMarks are those of something that this run creates.
func (id Identity) NewMarks() marks.Marks {
	return id.holding(marks.Marks{Lifetime: id.Lifetime, Project: id.Project})
}

// holding names this run as the holder, and keeps who created the thing.
func (id Identity) holding(m marks.Marks) marks.Marks {
	m.Holder, m.RunID, m.Home = marks.Owner(), id.RunID, id.Namespace
	return m
}

// taking gives the marks of something that is not in use, once this run has it.
func (id Identity) taking(m marks.Marks, was standing) marks.Marks {
	switch {
	case was == abandoned:
		return id.NewMarks()
	case was == foreign && m.Lifetime == marks.ForRun:
		// `verify clean` has to go on finding it by the id and the namespace of the run that made it.
		m.Holder = marks.Owner()
		return m
	case was == deployed && id.Lifetime == marks.UntilDeleted:
		m.Project = id.Project
	}
	return id.holding(m)
}

// InUseError refuses what another run holds. Sharing it, either run could test the other's version.
type InUseError struct {
	// What names it in a sentence.
	What  string
	Found *Found
	// Namespace is the one to give to clean.
	Namespace string
}

func (e *InUseError) Error() string {
	m := e.Found.Marks
	if marks.OfOwner(m.Holder) == marks.Alive {
		return fmt.Sprintf("%s is in use by run %s on this machine; wait for that, or use another namespace", e.What, m.RunID)
	}
	command := "verify clean --run-id " + m.RunID
	if namespace := cmp.Or(e.Namespace, m.Home); namespace != "" {
		command += " -n " + namespace
	}
	return fmt.Sprintf("%s may be in use by run %s; use another namespace or, if that run has ended, `%s`", e.What, m.RunID, command)
}

// CheckNotInUse returns an InUseError if another run holds what was found.
func (s Subject) CheckNotInUse(found *Found) error {
	if IsHeldByAnother(found.Marks, marks.OfOwner(found.Marks.Holder)) {
		return &InUseError{What: s.name, Found: found, Namespace: s.Key.Namespace}
	}
	return nil
}
