// Package debuglog sets up the diagnostic log that -v turns on. The program and
// client-go both write to klog, which is routed into logrus here.
package debuglog

import (
	"fmt"
	"io"

	"github.com/go-logr/logr/funcr"
	"github.com/sirupsen/logrus"
	"k8s.io/klog/v2"
)

// IsLevel reports whether Route takes that level.
func IsLevel(level string) bool {
	_, err := logrus.ParseLevel(level)
	return err == nil
}

// Route sends the log to out. At info it holds client-go's own messages, and from debug on every request too.
func Route(out io.Writer, level string) error {
	parsed, err := logrus.ParseLevel(level)
	if err != nil {
		return fmt.Errorf("unknown log level %q: choose error, warning, info, debug or trace", level)
	}
	log := logrus.New()
	log.SetOutput(out)
	log.SetLevel(parsed)
	log.SetFormatter(&logrus.TextFormatter{DisableQuote: true, FullTimestamp: true, TimestampFormat: "15:04:05.000"})
	// Above 5, client-go logs the bodies of requests.
	verbosity := map[logrus.Level]int{logrus.DebugLevel: 2, logrus.TraceLevel: 5}[parsed]
	bridge := funcr.New(func(_, text string) { log.Info(text) }, funcr.Options{Verbosity: verbosity, LogInfoLevel: new("")})
	klog.SetLoggerWithOptions(bridge, klog.ContextualLogger(true))
	return nil
}
