package console

import "github.com/charmbracelet/x/ansi"

// promptSource stands for the user among the sources of lines. No task has a control character in its name.
var promptSource = source{task: "\x00prompt"}

// Prompt echoes the whole of a line that the user is typing, in place of its earlier form. An empty one takes it away.
// Other output goes on below it, and the next call shows it again.
func (c *Console) Prompt(typed string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	isShared := c.err == c.out
	if isShared && !c.isAtPrompt() {
		c.endOpenLine()
	}
	line := plain(typed)
	c.write(c.err, "\r"+ansi.EraseLineRight+line)
	if isShared {
		c.open = new(promptSource)
	}
	if line == "" {
		c.endPrompt()
	}
}

// EndPrompt leaves the typed line on the screen.
func (c *Console) EndPrompt() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.endPrompt()
}

func (c *Console) endPrompt() {
	if c.err != c.out {
		c.write(c.err, "\n")
	} else if c.isAtPrompt() {
		c.endOpenLine()
	}
}

func (c *Console) isAtPrompt() bool { return c.open != nil && *c.open == promptSource }
