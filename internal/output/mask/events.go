package mask

import (
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/verify/verify/pkg/result"
)

// Sink hides the secrets in each event, also one that lies across two pieces of a line.
func (m *Masker) Sink(next result.Sink) result.Sink {
	type stream struct{ task, try, source, instance string }
	var mu sync.Mutex
	held := map[stream]string{}
	return func(e result.Event) {
		finder := m.current()
		if finder == nil {
			next(e)
			return
		}
		if e.Source != "" {
			from := stream{e.Task, e.Label(), e.Source, e.Instance}
			mu.Lock()
			e.Text = held[from] + e.Text
			delete(held, from)
			if e.Partial {
				cut := finder.safeCut(e.Text)
				e.Text, held[from] = e.Text[:cut], e.Text[cut:]
			}
			mu.Unlock()
		}
		e.Text, e.Diagnosis = m.Text(e.Text), m.diagnosis(e.Diagnosis)
		if e.Resource != nil {
			e.Resource = new(m.resource(*e.Resource))
		}
		if e.Result != nil {
			e.Result = new(m.task(*e.Result))
		}
		if e.Ended != nil {
			e.Ended = new(*e.Ended)
			e.Ended.Verdict = m.Verdict(e.Ended.Verdict)
		}
		next(e)
	}
}

// safeCut is a place in an unfinished line that no secret can lie across, whatever follows.
func (f *finder) safeCut(text string) int {
	cut := max(len(text)-f.longest, 0)
	for _, s := range f.find(text) {
		if s.from < cut && cut < s.to {
			cut = s.from
		}
	}
	for cut > 0 && !utf8.RuneStart(text[cut]) {
		cut--
	}
	return cut
}

// Run hides the secrets in a copy of the run.
func (m *Masker) Run(run result.Run) result.Run {
	run.Tasks = each(run.Tasks, m.task)
	return run
}

func (m *Masker) task(task result.Task) result.Task {
	task.Verdict = m.Verdict(task.Verdict)
	task.Attempts = each(task.Attempts, func(attempt result.Attempt) result.Attempt {
		attempt.Verdict = m.Verdict(attempt.Verdict)
		return attempt
	})
	return task
}

// Verdict hides the secrets in a copy of the verdict. The reports mask the printed cases, of which they keep only a part.
func (m *Masker) Verdict(v result.Verdict) result.Verdict {
	v.Diagnosis, v.LastLines, v.Losses = m.diagnosis(v.Diagnosis), each(v.LastLines, m.Text), each(v.Losses, m.Text)
	v.Kept = each(v.Kept, m.resource)
	v.Tested = m.tested(v.Tested)
	v.Cases.Failures = each(v.Cases.Failures, func(c result.Case) result.Case {
		c.Suite, c.Name, c.Message = m.Text(c.Suite), m.Text(c.Name), m.Text(c.Message)
		return c
	})
	v.Leftovers = each(v.Leftovers, func(left result.Leftover) result.Leftover {
		left.Resource, left.Cause = m.resource(left.Resource), m.Text(left.Cause)
		return left
	})
	return v
}

func (m *Masker) tested(t *result.Tested) *result.Tested {
	if t == nil {
		return nil
	}
	maskImage := func(image result.Image) result.Image {
		image.Container, image.Reference, image.ID = m.Text(image.Container), m.Text(image.Reference), m.Text(image.ID)
		return image
	}
	maskWorkload := func(workload result.Workload) result.Workload {
		workload.Name, workload.Images = m.Text(workload.Name), each(workload.Images, maskImage)
		return workload
	}
	return &result.Tested{Workloads: each(t.Workloads, maskWorkload), Warnings: each(t.Warnings, m.Text), Unchecked: each(t.Unchecked, m.Text)}
}

func (m *Masker) resource(r result.Resource) result.Resource {
	r.Name, r.Inspect, r.Remove = m.Text(r.Name), each(r.Inspect, m.Text), m.Text(r.Remove)
	return r
}

func (m *Masker) diagnosis(d *result.Diagnosis) *result.Diagnosis {
	if d != nil {
		d = new(*d)
		d.Cause, d.Evidence, d.Fix = m.Text(d.Cause), each(d.Evidence, m.Text), m.Text(d.Fix)
	}
	return d
}

func each[T any](items []T, change func(T) T) []T {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = change(item)
	}
	return items
}
