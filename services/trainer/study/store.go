package study

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/catalog"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	// Format numbers the layout of the bucket.
	Format = 1
	// PieceSize is that of each piece of a file but the last.
	PieceSize = 2 << 20

	bucket = "assay-studies"
)

// Store keeps studies in JetStream. They can be made again, so no backup has them.
//
//	KV assay-studies        ID: the Study
//	objects assay-studies   ID/RUN/NAME/N: a piece of a file, written before the key
type Store struct {
	catalog *catalog.Catalog
	kv      jetstream.KeyValue
	objects jetstream.ObjectStore
}

// Open binds to the buckets, creating them if they are missing.
func Open(ctx context.Context, c *catalog.Catalog) (s *Store, err error) {
	s = &Store{catalog: c}
	if s.kv, err = c.Bucket(ctx, bucket); err == nil {
		s.objects, err = c.Objects(ctx, bucket)
	}
	return s, err
}

func pieceName(of *assayv1.Study, name string, n int64) string {
	return fmt.Sprintf("%s/%s/%s/%d", of.GetId(), of.GetRun(), name, n)
}

// AddFile stores a file, and lists it in the study.
func (s *Store) AddFile(ctx context.Context, to *assayv1.Study, name string, data []byte) error {
	file := &assayv1.StudyFile{Name: name}
	for piece := range slices.Chunk(data, PieceSize) {
		if _, err := s.objects.PutBytes(ctx, pieceName(to, name, Pieces(file)), piece); err != nil {
			return err
		}
		file.Size += int64(len(piece))
	}
	to.Files = append(to.Files, file)
	return nil
}

// Piece reads one of a file that the study lists.
func (s *Store) Piece(ctx context.Context, of *assayv1.Study, name string, n int64) ([]byte, error) {
	if !slices.ContainsFunc(of.GetFiles(), func(f *assayv1.StudyFile) bool { return f.GetName() == name && n >= 0 && n < Pieces(f) }) {
		return nil, status.Error(codes.NotFound, "the study has no such file, or the file no such piece")
	}
	return catalog.ReadObject(ctx, s.objects, pieceName(of, name, n))
}

// Pieces counts a file's.
func Pieces(f *assayv1.StudyFile) int64 { return (f.GetSize() + PieceSize - 1) / PieceSize }

// Put stores a study in place of an earlier run's.
func (s *Store) Put(ctx context.Context, study *assayv1.Study) error {
	study.Format = Format
	data, err := proto.Marshal(study)
	if err == nil {
		_, err = s.kv.Put(ctx, study.GetId(), data)
	}
	if err != nil {
		return err
	}
	return s.catalog.RemoveObjects(ctx, s.objects, func(o *jetstream.ObjectInfo) bool {
		return catalog.Prefixed(study.GetId()+"/")(o) && !catalog.Prefixed(study.GetId()+"/"+study.GetRun()+"/")(o)
	})
}

func parse(entry jetstream.KeyValueEntry) (*assayv1.Study, error) {
	study := new(assayv1.Study)
	err := proto.Unmarshal(entry.Value(), study)
	if study.GetFormat() > Format {
		err = fmt.Errorf("the study has format %d, and this Assay reads up to %d; upgrade Assay", study.GetFormat(), Format)
	}
	return study, err
}

// Get reads a study.
func (s *Store) Get(ctx context.Context, id string) (*assayv1.Study, error) {
	entry, err := s.kv.Get(ctx, id)
	if errors.Is(err, jetstream.ErrKeyNotFound) || errors.Is(err, jetstream.ErrInvalidKey) {
		return nil, status.Error(codes.NotFound, "no such study; `assay study list` shows them")
	}
	if err != nil {
		return nil, err
	}
	return parse(entry)
}

// All reads every study, newest first.
func (s *Store) All(ctx context.Context) (all []*assayv1.Study, err error) {
	err = catalog.Entries(ctx, s.kv, "*", func(entry jetstream.KeyValueEntry) error {
		study, err := parse(entry)
		all = append(all, study)
		return err
	})
	slices.Reverse(all)
	return all, err
}

// Remove deletes a study with its files.
func (s *Store) Remove(ctx context.Context, study *assayv1.Study) error {
	if err := s.kv.Purge(ctx, study.GetId()); err != nil {
		return err
	}
	return s.catalog.RemoveObjects(ctx, s.objects, catalog.Prefixed(study.GetId()+"/"+study.GetRun()+"/"))
}
