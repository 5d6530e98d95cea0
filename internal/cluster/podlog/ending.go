package podlog

import (
	"bytes"
	"context"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/kube"
)

// lineMark is enough of a line to know it again.
type lineMark struct {
	at     time.Time
	length int
	ending []byte
}

func (m *lineMark) extend(text []byte) {
	const kept = 64
	m.length += len(text)
	m.ending = append(m.ending, text[max(len(text)-kept, 0):]...)
	m.ending = m.ending[:copy(m.ending, m.ending[max(len(m.ending)-kept, 0):])]
}

// evidence is what the log's final entry says about whether the log has been read to its end.
type evidence int

const (
	// inconclusive: the entry may be a piece of the last line read, or was cut itself.
	inconclusive evidence = iota
	reachedEnd
	fellShort
)

func (c *cursor) weigh(finalEntry []byte) evidence {
	at, text, _ := cutTimestamp(finalEntry)
	var entry lineMark
	entry.extend(text)
	switch {
	case len(finalEntry) == 0 && c.last.length == 0:
		return reachedEnd
	case !at.IsZero() && at.Equal(c.last.at) && entry.length == c.last.length:
		return reachedEnd
	case at.After(c.anchor) && (entry.length >= c.last.length || !bytes.HasSuffix(c.last.ending, entry.ending)):
		return fellShort
	}
	return inconclusive
}

// checkEnd asks for the log's final entry. A stream's clean end proves nothing, as a proxy's cut looks the same.
func (f *Follower) checkEnd(ctx context.Context) evidence {
	entry, err := f.peek(ctx, corev1.PodLogOptions{TailLines: new(int64(1))})
	if err != nil {
		return inconclusive
	}
	return f.cursor.weigh(entry)
}

// rotated reports whether the log now starts with another line than it did. A
// kubelet that follows a log across a rotation can skip lines without a sign.
func (f *Follower) rotated(ctx context.Context) bool {
	if f.size.Load() < rotationFloor || f.gapAnnounced || f.restartsRead > 0 {
		return false
	}
	start, err := f.peek(ctx, corev1.PodLogOptions{LimitBytes: new(int64(64))})
	at, _, _ := cutTimestamp(start)
	return err != nil || !at.Equal(f.cursor.first)
}

// peek reads a small part of the log without moving the cursor.
func (f *Follower) peek(ctx context.Context, options corev1.PodLogOptions) ([]byte, error) {
	options.Timestamps = true
	return kube.Fetch(ctx, kube.Retry{}, func(ctx context.Context) ([]byte, error) {
		stream, err := f.Open(ctx, options)
		if err != nil {
			return nil, err
		}
		defer func() { _ = stream.Close() }()
		return io.ReadAll(io.LimitReader(stream, 1<<20))
	})
}
