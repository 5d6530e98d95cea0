package cli

import (
	"cmp"
	"os"
	"strings"

	"github.com/verify/verify/internal/output/console"
	"github.com/verify/verify/internal/sys/lines"
)

const (
	// defaultTerminationLog is where a kubelet looks for a container's last words. It makes the file before the container starts.
	defaultTerminationLog = "/dev/termination-log"
	// longestTermination is what a kubelet keeps. Of a longer message it would keep the end, and the cause comes first.
	longestTermination = 4000
)

// writeTermination tells whoever runs this command as a pod why it has not passed.
func (o *options) writeTermination(err error) {
	message := err.Error()
	if o.ended != nil {
		message = strings.TrimSpace(console.Causes(*o.ended) + message)
	}
	mode := os.O_WRONLY | os.O_TRUNC
	if o.terminationLog != "" {
		mode |= os.O_CREATE
	}
	// Outside a pod there is no such file, and the output has said all this.
	file, err := os.OpenFile(cmp.Or(o.terminationLog, defaultTerminationLog), mode, 0o600)
	if err == nil {
		_, _ = file.WriteString(lines.Shorten(console.Clean(o.masker.Text(message)), longestTermination) + "\n")
		_ = file.Close()
	}
}
