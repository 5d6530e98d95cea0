package record

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/verify/verify/internal/source/textfile"
)

// ClearBuilds removes what an earlier build wrote to --file-output, so that a failed or killed build leaves no older images to deploy.
// A file that holds anything else stays until there is something to replace it with.
func ClearBuilds(path string) error {
	if !holdsBuilds(path) {
		return nil
	}
	if err := os.Remove(path); err != nil {
		// A read-only folder may still let its files be emptied.
		_ = os.Truncate(path, 0)
		return fmt.Errorf("--file-output: %w", err)
	}
	return nil
}

func holdsBuilds(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := textfile.Read(path)
	if err != nil {
		return false
	}
	var content struct{ Builds json.RawMessage }
	return json.Unmarshal([]byte(file.Text), &content) == nil && content.Builds != nil
}
