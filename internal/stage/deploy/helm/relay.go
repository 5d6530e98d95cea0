package helm

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"

	"github.com/verify/verify/internal/sys/safe"
)

// RelayVariable makes this program Helm's post-renderer when it is set. That process only passes the manifests on to the one
// that started Helm, which has the cluster's client and can show an error: Helm 4 drops what a post-renderer says.
// The variable holds a loopback address and a token. The token is sent first, and then the manifests go each way as a JSON string.
const RelayVariable = "VERIFY_HELM_POST_RENDER"

// Relay is the post-renderer's side. target is the value of RelayVariable.
func Relay(ctx context.Context, target string, in io.Reader, out io.Writer) error {
	manifests, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	address, token, _ := strings.Cut(target, " ")
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer func() { _ = connection.Close() }()
	if _, err := io.WriteString(connection, token); err != nil {
		return err
	}
	if err := json.NewEncoder(connection).Encode(string(manifests)); err != nil {
		return err
	}
	var edited string
	if err := json.NewDecoder(connection).Decode(&edited); err != nil {
		return fmt.Errorf("the manifests were refused: %w", err)
	}
	_, err = io.WriteString(out, edited)
	return err
}

type editFunc func(ctx context.Context, manifests string) (string, error)

// withRelay answers the post-renderer for as long as run takes. run is given the variable for Helm's environment.
// An error of edit is returned in place of run's, which it has caused.
func withRelay(ctx context.Context, edit editFunc, run func(variable string) error) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("cannot listen for Helm's post-renderer: %w", err)
	}
	r := &relay{token: rand.Text(), edit: edit}
	serving, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(serving, func() { _ = listener.Close() })
	r.running.Go(safe.Func(serving, func() { r.serve(serving, listener) }))

	err = run(fmt.Sprintf("%s=%s %s", RelayVariable, listener.Addr(), r.token))
	stop()
	r.running.Wait()
	if r.refusal != nil {
		return r.refusal
	}
	return err
}

type relay struct {
	token   string
	edit    editFunc
	running sync.WaitGroup

	mu      sync.Mutex
	refusal error
}

func (r *relay) serve(ctx context.Context, listener net.Listener) {
	for {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		r.running.Go(safe.Func(ctx, func() { r.answer(ctx, connection) }))
	}
}

// answer closes the connection without a word if anything goes wrong, which makes the post-renderer, and so Helm, fail.
func (r *relay) answer(ctx context.Context, connection net.Conn) {
	defer func() { _ = connection.Close() }()
	context.AfterFunc(ctx, func() { _ = connection.Close() })

	token := make([]byte, len(r.token))
	_, err := io.ReadFull(connection, token)
	if err != nil || subtle.ConstantTimeCompare(token, []byte(r.token)) != 1 {
		return
	}
	var manifests string
	if err := json.NewDecoder(connection).Decode(&manifests); err != nil {
		return
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	edited, err := r.edit(ctx, manifests)
	switch {
	case err == nil:
		_ = json.NewEncoder(connection).Encode(edited) // the post-renderer notices a reply that is cut short
	case ctx.Err() == nil:
		r.refusal = err
	}
}
