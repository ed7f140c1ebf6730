package cli

import (
	"context"
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/exportdir"
	"github.com/assay-btc/assay/internal/memory"
	"github.com/assay-btc/assay/internal/progress"
	"github.com/assay-btc/assay/internal/render"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	// maxPiecesAhead bounds an export's memory, on the server too.
	maxPiecesAhead = 8
	// At a scan's pace, the collector would empty the pools of buffers between two pieces.
	exportGCPercent = 100
)

func (a *app) writeExport(c call, req *assayv1.ExportRequest, out string) (_ *assayv1.ExportRecord, err error) {
	dir, err := exportdir.Create(out)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil && c.ctx.Err() != nil {
			err = errors.New("the export was interrupted, and its files are deleted")
		}
		if err != nil {
			err = errors.Join(err, dir.Discard())
		}
	}()
	if memory.Tune(); os.Getenv("GOGC") == "" {
		debug.SetGCPercent(exportGCPercent)
	}
	first, err := c.Export(c.ctx, req)
	if err != nil {
		return nil, err
	}
	display := progress.New(a.stderr)
	defer display.Close()
	if err := writePieces(c, req, first, dir, display); err != nil {
		return nil, err
	}
	if err := dir.Settle(); err != nil {
		return nil, err
	}
	record := first.GetRecord()
	record.Rows = dir.Rows
	return record, dir.Publish(append(render.JSON(nil, record), '\n'))
}

// writePieces asks for several pieces at a time, and writes them in order.
func writePieces(c call, req *assayv1.ExportRequest, first *assayv1.ExportResponse, dir *exportdir.Dir, display *progress.Display) error {
	var calls sync.WaitGroup
	defer calls.Wait()
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	type pending func() (*assayv1.ExportResponse, error)
	ask := func(piece string) pending {
		one := proto.CloneOf(req)
		one.Revision, one.Piece = first.GetRevision(), piece
		wait := sync.OnceValues(func() (*assayv1.ExportResponse, error) { return c.Export(ctx, one) })
		calls.Go(func() { _, _ = wait() }) // the writer reads the outcome
		return wait
	}
	pieces, ahead := first.GetPieces(), min(runtime.GOMAXPROCS(0)+1, maxPiecesAhead)
	queue := []pending{func() (*assayv1.ExportResponse, error) { return first, nil }}
	for asked := 0; len(queue) > 0; {
		answer, err := queue[0]()
		if err != nil {
			return err
		}
		if answer.NextPiece != nil {
			queue[0] = ask(answer.GetNextPiece())
		} else {
			queue = slices.Delete(queue, 0, 1)
		}
		for ; asked < len(pieces) && len(queue) < ahead; asked++ {
			queue = append(queue, ask(pieces[asked]))
		}
		for _, chunk := range answer.GetChunks() {
			if err := dir.Append(chunk.GetFile(), chunk.GetData(), chunk.GetTable(), chunk.GetRows(), chunk.GetRepeats()); err != nil {
				return err
			}
		}
		display.Update("Exporting", int64(asked-len(queue)), int64(len(pieces)), "pieces")
	}
	return nil
}
