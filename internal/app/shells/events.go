package shells

import "github.com/verify/verify/pkg/result"

// WithoutPass is for a shell in the place of a test. It keeps the end of the shell from being shown as a pass of that test.
func WithoutPass(sink result.Sink) result.Sink {
	return func(event result.Event) {
		isPass := event.Kind == result.TaskEnded && event.Result.Role == result.Test && event.Result.Outcome == result.Passed
		if !isPass {
			sink(event)
		}
	}
}
