package helper

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/helper/wire"
	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/sys/safe"
	"github.com/verify/verify/internal/sys/tty"
)

const (
	// answerLimit ends a link on which a request gets no answer. One that has gone dead looks like a slow one.
	answerLimit = 15 * time.Second
	// slowestUpload is how many bytes a second a request's blobs are given.
	slowestUpload = 100 << 10
)

// ErrSourcesMoved says that a file has changed again since it was summed.
var ErrSourcesMoved = errors.New("a file has changed again while it was being synced")

// Link is an open stream to the helper in one container. Its methods may be called concurrently.
type Link struct {
	// Done is closed when the stream has ended.
	Done <-chan struct{}

	config   wire.Config
	requests *io.PipeWriter
	cancel   context.CancelCauseFunc
	cause    func() error
	// sending is held while a request is written.
	sending sync.Mutex

	mu      sync.Mutex
	status  wire.Status
	number  int
	waiting map[int]chan wire.Reply
	// given is what the last Update has put in place.
	given *Files
}

// Listener hears what the helper sends by itself. Its functions may be nil, and are called one at a time.
type Listener struct {
	OnStatus func()
	OnOutput func([]byte)
}

// Dial returns at once. The link lasts until ctx ends, it is closed, or its stream is cut.
func Dial(ctx context.Context, client objects.Client, pod *corev1.Pod, config wire.Config, listener Listener) *Link {
	ctx, cancel := context.WithCancelCause(ctx)
	stdin, requests := io.Pipe()
	replies, stdout := io.Pipe()
	done := make(chan struct{})
	l := &Link{Done: done, config: config, requests: requests, cancel: cancel, waiting: map[int]chan wire.Reply{}}
	l.cause = func() error { return context.Cause(ctx) }

	safe.Go(ctx, func() {
		defer func() { _ = errors.Join(stdin.Close(), stdout.Close()) }()
		name, _ := json.Marshal(wire.Config{Container: config.Container}) // it is plain data
		exec := kube.Exec{Config: client.Connection.Config, Client: client.Typed, Pod: pod, Container: config.Container}
		_, err := exec.Interact(ctx, tty.Streams{In: stdin, Out: stdout, Err: io.Discard}, wire.Program, wire.Attach, string(name))
		cancel(cmp.Or(err, errors.New("the stream has ended")))
	})
	safe.Go(ctx, func() {
		defer close(done)
		defer func() { _ = errors.Join(replies.Close(), requests.Close()) }()
		cancel(l.receive(replies, listener))
	})
	return l
}

func (l *Link) receive(replies io.Reader, listener Listener) error {
	for decoder := json.NewDecoder(replies); ; {
		var reply wire.Reply
		if err := decoder.Decode(&reply); err != nil {
			return err
		}
		if reply.Status == nil {
			if listener.OnOutput != nil {
				listener.OnOutput(reply.Output)
			}
			continue
		}
		if reply.Status.Version != l.config.Version {
			return errors.New("another pod has taken this one's name")
		}
		l.deliver(reply)
		if listener.OnStatus != nil {
			listener.OnStatus()
		}
	}
}

func (l *Link) deliver(reply wire.Reply) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.status = *reply.Status
	if waiting := l.waiting[reply.Number]; waiting != nil {
		waiting <- reply
		delete(l.waiting, reply.Number)
	}
}

// Close returns once the Listener will hear no more.
func (l *Link) Close() {
	l.cancel(errors.New("the stream has been closed"))
	<-l.Done
}

// Err says why the link is Done.
func (l *Link) Err() error { return l.cause() }

// Status is the latest that has come. It has no Instance before the first.
func (l *Link) Status() wire.Status {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.status
}

// Ask sends a request that has no Update, and waits for its answer.
func (l *Link) Ask(ctx context.Context, request wire.Request) (wire.Reply, error) {
	return l.exchange(ctx, request, nil)
}

// Give is Ask for a request that brings the build's synced files. The link must have had a Status.
func (l *Link) Give(ctx context.Context, request wire.Request, build Build) (wire.Reply, error) {
	update := *cmp.Or(request.Update, &wire.Update{})
	update.Digest, update.Files, request.Update = build.Synced.Digest, build.Synced.Entries, &update
	if l.Status().Digest == "" {
		update.Image = build.Image.Entries
	}
	l.mu.Lock()
	sums := build.Synced.newSince(cmp.Or(l.given, build.Image))
	l.mu.Unlock()

	// The second try has what the first was found to lack.
	for range 2 {
		blobs, err := readBlobs(build.Synced, sums)
		if err != nil {
			return wire.Reply{}, err
		}
		reply, err := l.exchange(ctx, request, blobs)
		if err != nil {
			return reply, err
		}
		sums = reply.Missing
		if len(sums) == 0 {
			l.mu.Lock()
			l.given = build.Synced
			l.mu.Unlock()
			return reply, nil
		}
	}
	return wire.Reply{}, ErrSourcesMoved
}

type blob struct {
	sum     string
	content []byte
}

// readBlobs leaves it to the helper to find that one is no longer what its sum says.
func readBlobs(files *Files, sums []string) ([]blob, error) {
	var blobs []blob
	for _, sum := range slices.Compact(slices.Sorted(slices.Values(sums))) {
		content, err := os.ReadFile(files.Sources[sum])
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrSourcesMoved, err)
		}
		blobs = append(blobs, blob{sum, content})
	}
	return blobs, nil
}

func (l *Link) exchange(ctx context.Context, request wire.Request, blobs []blob) (wire.Reply, error) {
	answer := make(chan wire.Reply, 1)
	l.mu.Lock()
	l.number++
	request.Number, l.waiting[l.number] = l.number, answer
	l.mu.Unlock()

	limit := answerLimit
	if request.Start != nil {
		limit += request.Start.RouteLimit
	}
	for _, each := range blobs {
		request.Blobs = append(request.Blobs, wire.Blob{Sum: each.sum, Size: int64(len(each.content))})
		limit += time.Duration(len(each.content)/slowestUpload) * time.Second
	}
	// It is written to its end even if the caller leaves, since half a request would spoil the stream.
	safe.Go(ctx, func() { l.send(request, blobs) })

	select {
	case reply := <-answer:
		return reply, nil
	case <-l.Done:
		return wire.Reply{}, l.Err()
	case <-time.After(limit):
		l.cancel(errors.New("the helper does not answer"))
		return wire.Reply{}, l.Err()
	case <-ctx.Done():
		return wire.Reply{}, ctx.Err()
	}
}

func (l *Link) send(request wire.Request, blobs []blob) {
	var message bytes.Buffer
	_ = json.NewEncoder(&message).Encode(request) // it is plain data
	for _, each := range blobs {
		message.Write(each.content)
	}
	l.sending.Lock()
	defer l.sending.Unlock()
	_, _ = message.WriteTo(l.requests) // it fails only once the link is done
}
