package ko

import (
	"context"
	"runtime"
)

const defaultPlatform = "linux/" + runtime.GOARCH

// DefaultPlatform implements builder.Native.
func (*koBuilder) DefaultPlatform(context.Context) string { return defaultPlatform }
