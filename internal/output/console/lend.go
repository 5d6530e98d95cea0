package console

import (
	"context"

	"github.com/verify/verify/pkg/result"
)

// Lend gives the terminal to a test's shell, once all that has been printed so far is out.
// What is printed from then on waits until giveBack is called. So does the live view.
func (c *Console) Lend(ctx context.Context, test string) (giveBack func()) {
	c.filter.show(test)
	c.mu.Lock()
	c.endOpenLine()
	c.out.pause()
	c.err.pause()
	c.mu.Unlock()

	c.out.awaitPause(ctx)
	c.err.awaitPause(ctx)
	if c.screen != nil {
		c.screen.hide(true)
	}
	return func() {
		if c.screen != nil {
			c.screen.hide(false)
		}
		c.out.resume()
		c.err.resume()
	}
}

// show passes on the lines of a task that would otherwise wait for its end.
func (f *filter) show(task string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for key, held := range f.held {
		if key.task == task {
			f.replay(held, result.Event{Task: task})
			held.drop()
			delete(f.held, key)
		}
	}
}

// hide takes the block off the terminal, or lets it back on.
func (s *screen) hide(hidden bool) {
	s.mu.Lock()
	s.hidden = hidden
	s.mu.Unlock()
	_, _ = s.Write(nil) // the spool reports a broken terminal
}

// pause lets out only what has been written so far.
func (s *spool) pause() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isPaused, s.beforePause = true, s.waiting()
}

// awaitPause returns once that is out, or ctx has ended.
func (s *spool) awaitPause(ctx context.Context) {
	defer context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.changed.Broadcast()
	})()
	s.mu.Lock()
	defer s.mu.Unlock()
	for (s.beforePause > 0 || s.isWriting) && !s.failed && ctx.Err() == nil {
		s.changed.Wait()
	}
}

func (s *spool) resume() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isPaused = false
	s.changed.Broadcast()
}
