//go:build linux

// Command program is the helper in a pod. It runs as the container's first process, in place of the container's own command.
//
// It is compiled from this source on users' machines, and travels in ConfigMaps. So it uses only the standard library of Go 1.24,
// and none of its large packages.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// exitCannotStart is what runtimes give for a container whose command could not be started.
const exitCannotStart = 128

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "verify's helper:", err)
		os.Exit(exitCannotStart)
	}
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New("it needs a command and a config")
	}
	var config wire.Config
	if err := json.Unmarshal([]byte(args[1]), &config); err != nil {
		return err
	}
	switch args[0] {
	case wire.Serve:
		return serve(config, args[2:])
	case wire.Hold:
		return hold(config, args[2:])
	case wire.Seed:
		return seed(config)
	case wire.Attach:
		return attach(config)
	}
	return fmt.Errorf("it has no command %q", args[0])
}

func socketOf(config wire.Config) string { return config.State() + "/socket" }

// attach ends as soon as either side does.
func attach(config wire.Config) error {
	// The container may have only just started.
	const limit = 30 * time.Second
	connection, err := net.Dial("unix", socketOf(config))
	for began := time.Now(); err != nil && time.Since(began) < limit; {
		time.Sleep(10 * time.Millisecond)
		connection, err = net.Dial("unix", socketOf(config))
	}
	if err != nil {
		return err
	}
	ended := make(chan error, 2)
	relay := func(to io.Writer, from io.Reader) {
		_, err := io.Copy(to, from)
		ended <- err
	}
	go relay(connection, os.Stdin)
	go relay(os.Stdout, connection)
	return <-ended
}
