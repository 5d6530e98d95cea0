package textfile

import (
	"errors"
	"fmt"
)

// Limits far above real use, so that a hostile or runaway file is refused quickly.
const (
	// MaxSize is the largest file that is read.
	MaxSize = 16 << 20
	// MaxValues is how many values a file may hold once its aliases or variables are expanded.
	MaxValues = 1_000_000
	// MaxExpanded is how many bytes of text it may hold then.
	MaxExpanded = 4 * MaxSize
)

// ErrLimit is in every refusal of a file for its size, nesting or expansion. Its text is a part of the refusal's sentence.
var ErrLimit = errors.New("the limit")

// CheckSize refuses more than MaxSize bytes.
func CheckSize(name string, size int) error {
	if size > MaxSize {
		return fmt.Errorf("%s is larger than %w of %d MiB", name, ErrLimit, MaxSize>>20)
	}
	return nil
}
