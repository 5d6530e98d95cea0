package console

import (
	"time"

	"github.com/verify/verify/pkg/result"
)

// heartbeatPeriod is the longest that a run stays silent. CI systems end jobs that do so for long.
const heartbeatPeriod = 30 * time.Second

// startPulse shows that a run is alive until stopPulse is called. Between runs nothing ticks.
func (c *Console) startPulse() {
	c.stopPulse()
	stop, period := make(chan struct{}), time.Second
	c.pulse = stop
	if c.screen != nil {
		period = frame
	}
	go func() {
		for ticks := time.Tick(period); ; {
			select {
			case <-stop:
				return
			case <-ticks:
				c.guard(c.beat)
			}
		}
	}()
}

func (c *Console) stopPulse() {
	if c.pulse != nil {
		close(c.pulse)
		c.pulse = nil
	}
}

func (c *Console) beat() {
	if c.screen != nil {
		_, _ = c.screen.Write(nil) // the spool reports a broken terminal
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.lastPrinted) < heartbeatPeriod {
		return
	}
	if text := c.board.heartbeat(); text != "" {
		c.note(result.Event{}, text)
	}
}
