//go:build linux

package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"net/url"
	"strings"
	"time"

	"github.com/verify/verify/internal/cluster/helper/wire"
)

// The helper speaks HTTP by hand, since net/http would make it too large for its ConfigMaps.

// mostRedirects is the kubelet's.
const mostRedirects = 10

// tryNetwork follows redirects within the host, as the kubelet does. One to another host counts as a pass.
func tryNetwork(probe wire.Probe) error {
	deadline := time.Now().Add(probe.Timeout)
	for range mostRedirects {
		location, err := ask(probe, deadline)
		if err != nil || location == "" {
			return err
		}
		var isLocal bool
		if probe, isLocal, err = redirected(probe, location); err != nil || !isLocal {
			return err
		}
	}
	return errors.New("it is redirected again and again")
}

// ask gives the Location of a redirect.
func ask(probe wire.Probe, deadline time.Time) (location string, err error) {
	connection, err := net.DialTimeout("tcp", probe.Address, time.Until(deadline))
	if err != nil {
		return "", err
	}
	defer func() { _ = connection.Close() }()
	if probe.Request == "" {
		return "", nil
	}
	if err := connection.SetDeadline(deadline); err != nil {
		return "", err
	}
	if _, err := io.WriteString(connection, probe.Request); err != nil {
		return "", err
	}
	response := textproto.NewReader(bufio.NewReader(connection))
	statusLine, err := response.ReadLine()
	if err != nil {
		return "", errors.New("the request gets no answer")
	}
	header, err := response.ReadMIMEHeader()
	if err != nil {
		return "", fmt.Errorf("the answer's headers cannot be read: %w", err)
	}
	// A server would complain of a client that leaves before the end.
	_ = connection.SetDeadline(time.Now().Add(2 * leastPause))
	_, _ = io.Copy(io.Discard, response.R)

	switch _, status, _ := strings.Cut(statusLine, " "); {
	case strings.HasPrefix(status, "2"):
		return "", nil
	case strings.HasPrefix(status, "3"):
		return header.Get("Location"), nil
	default:
		return "", fmt.Errorf("the answer is %.40q", status)
	}
}

// redirected is the same probe of that location.
func redirected(probe wire.Probe, location string) (next wire.Probe, isLocal bool, err error) {
	target, rest, _ := strings.Cut(strings.TrimPrefix(probe.Request, "GET "), " ")
	from, err := url.Parse("http://" + probe.Address + target)
	if err != nil {
		return probe, false, err
	}
	to, err := from.Parse(location)
	if err != nil {
		return probe, false, err
	}
	port := "80"
	probe.Request = "GET " + to.RequestURI() + " " + rest
	if to.Scheme == "https" {
		port, probe.Request = "443", ""
	}
	probe.Address = net.JoinHostPort(to.Hostname(), cmp.Or(to.Port(), port))
	return probe, to.Hostname() == from.Hostname(), nil
}
