package textfile

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"
)

// IsURL reports whether Open would download name.
func IsURL(name string) bool {
	return strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://")
}

// Open reads a file, a URL, or stdin for "-".
func Open(ctx context.Context, name string, stdin io.Reader) (*File, error) {
	if name == "-" && stdin != nil {
		return ReadFrom("<stdin>", stdin)
	} else if !IsURL(name) {
		return Read(name)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, name, nil)
	if err != nil {
		return nil, cannotRead(name, err)
	}
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return nil, cannotRead(name, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, cannotRead(name, errors.New(response.Status))
	}
	return ReadFrom(name, response.Body)
}
