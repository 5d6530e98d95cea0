package safe

import "sync/atomic"

// First remembers the first panic of a piece of work. Later ones tend to follow from it.
// The zero value is ready for use by many goroutines.
type First struct{ kept atomic.Pointer[Panic] }

// Keep remembers p, unless it is nil or an earlier one is known.
func (f *First) Keep(p *Panic) { f.kept.CompareAndSwap(nil, p) }

// Panic is nil if there has been none.
func (f *First) Panic() *Panic { return f.kept.Load() }
