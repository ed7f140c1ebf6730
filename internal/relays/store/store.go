// Package store keeps first-relay records in two bulk streams of JetStream,
// which no backup takes:
//
//	assay-relay-heads.DUE-ID   a part's head: its listener, peers, counts and filter
//	assay-relay-rows.DUE-ID    its rows, which name peers only by their index in the head
//
// DUE is the Unix time at which the part must be swept. A part is written once,
// rows first, and counts while its head is there. An erased head is overwritten
// on disk. A writer that dies may leave a record twice, or rows without a head,
// which the next sweep deletes; it loses nothing.
package store

import (
	"context"
	"errors"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/catalog"
)

const (
	headStream = "assay-relay-heads"
	rowStream  = "assay-relay-rows"
)

// Store is the records at one time. It is cheap to make, and serves one request.
type Store struct {
	Catalog *catalog.Catalog
	Index   *Index
	Now     time.Time
}

// Index keeps the heads between requests. The zero value is ready.
type Index struct {
	mu    sync.Mutex
	heads map[string]*head
	// The stream is unchanged while these are.
	last, messages uint64
}

// Empty reports, at the cost of one request, whether nothing is stored.
func (s Store) Empty(ctx context.Context) (bool, error) {
	stream, err := s.Catalog.Bulk(ctx, headStream)
	return stream == nil || stream.CachedInfo().State.Msgs == 0, err
}

// keys lists a stream's messages without reading any. The stream may be nil.
func keys(ctx context.Context, stream jetstream.Stream) (all []string, err error) {
	if stream == nil {
		return nil, nil
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(">"))
	if err != nil {
		return nil, err
	}
	for subject := range info.State.Subjects {
		_, key, _ := strings.Cut(subject, ".")
		all = append(all, key)
	}
	slices.Sort(all)
	return all, nil
}

func readHead(ctx context.Context, stream jetstream.Stream, key string) (*head, error) {
	message, err := stream.GetLastMsgForSubject(ctx, headStream+"."+key)
	if err != nil {
		return nil, err
	}
	h, err := parseHead(message.Data)
	if err == nil {
		h.key, h.seq = key, message.Sequence
	}
	return h, err
}

// heads fails with ErrMsgNotFound if a writer comes between, and so does load.
func (s Store) heads(ctx context.Context) ([]*head, error) {
	x := s.Index
	x.mu.Lock()
	defer x.mu.Unlock()
	stream, err := s.Catalog.Bulk(ctx, headStream)
	if stream == nil {
		return nil, err
	}
	if state := stream.CachedInfo().State; state.LastSeq != x.last || state.Msgs != x.messages {
		all, err := keys(ctx, stream)
		if err != nil {
			return nil, err
		}
		heads := make(map[string]*head, len(all))
		for _, key := range all {
			if heads[key] = x.heads[key]; heads[key] == nil {
				if heads[key], err = readHead(ctx, stream, key); err != nil {
					return nil, err
				}
			}
		}
		x.heads, x.last, x.messages = heads, state.LastSeq, state.Msgs
	}
	return slices.SortedFunc(maps.Values(x.heads), func(a, b *head) int { return int(a.seq) - int(b.seq) }), nil
}

func (s Store) load(ctx context.Context, h *head) (part, error) {
	stream, err := s.Catalog.Bulk(ctx, rowStream)
	if err != nil {
		return part{}, err
	} else if stream == nil {
		return part{}, errDamaged
	}
	message, err := stream.GetMsg(ctx, h.RowsSeq)
	if err != nil {
		return part{}, err
	}
	if len(message.Data) != int(h.Rows)*rowSize || crc32.ChecksumIEEE(message.Data) != h.RowsCRC {
		return part{}, errDamaged
	}
	return part{h, message.Data}, nil
}

// steadily reads again, with writers held off, if one replaced a part meanwhile.
func steadily[T any](ctx context.Context, s Store, read func() (T, error)) (result T, err error) {
	if result, err = read(); errors.Is(err, jetstream.ErrMsgNotFound) {
		err = s.write(ctx, func(*writer) error {
			result, err = read()
			return err
		})
	}
	return result, err
}
