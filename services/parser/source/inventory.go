package source

import (
	"context"
	"sync"

	"github.com/btcsuite/btcd/chaincfg/v2"
	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/services/parser/source/bare"
	"github.com/assay-btc/assay/services/parser/source/blkfile"
)

// readers is above the number of cores because cold headers wait for the disk.
const readers = 8

// entry is a block of the source, or with file inStore, one known only from the stored graph.
type entry struct {
	blkfile.Record
	file int32
}

const inStore = -1

// inventory is the blocks in a folder's files, in the order in which they were stored.
type inventory struct {
	*folder
	params   *chaincfg.Params
	blocks   []entry
	contents []blkfile.Contents // by file, without Records
}

// readFramed lists the blocks of the blk files for which skip, which may be nil, is false.
func readFramed(ctx context.Context, f *folder, key blkfile.Key, params *chaincfg.Params, skip map[string]bool, progress func(done, total int64)) (*inventory, error) {
	inv := &inventory{folder: f, params: params, contents: make([]blkfile.Contents, len(f.files))}
	err := f.each(ctx, skip, progress, func(i int) error {
		file, err := blkfile.Open(f.path(i), key)
		if err != nil {
			return classify(err)
		}
		defer file.Close()
		inv.contents[i], err = file.Scan(params)
		return classify(err)
	})
	if err != nil {
		return nil, err
	}
	total := 0
	for i := range inv.contents {
		total += len(inv.contents[i].Records)
	}
	inv.blocks = make([]entry, 0, total)
	for i := range inv.contents {
		for _, record := range inv.contents[i].Records {
			inv.blocks = append(inv.blocks, entry{record, int32(i)})
		}
		inv.contents[i].Records = nil
	}
	return inv, nil
}

// readBare lists the blocks of a folder that has one in each file, and the files that it skipped.
func readBare(ctx context.Context, f *folder, progress func(done, total int64)) (inv *inventory, skipped []string, err error) {
	found := make([]entry, len(f.files))
	err = f.each(ctx, nil, progress, func(i int) error {
		h, size, err := bare.Inspect(f.path(i))
		switch {
		case err == nil:
			found[i] = entry{blkfile.Record{Header: h, Size: size}, int32(i)}
		case transient(err):
			return err
		case f.single || bare.NamedLikeBlock(f.files[i].Name):
			return bad("%s is not a valid block: %w", f.path(i), err)
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	inv = &inventory{folder: f}
	for i, e := range found {
		if e.Size == 0 {
			skipped = append(skipped, f.files[i].Name)
		} else {
			inv.blocks = append(inv.blocks, e)
		}
	}
	if len(inv.blocks) == 0 {
		return nil, nil, bad("%s holds no blocks: it has no blk*.dat files, no blocks folder with such files, and no raw or hex blocks", f)
	}
	return inv, skipped, nil
}

// each reads files in parallel. Of several errors it returns the first file's.
func (f *folder) each(ctx context.Context, skip map[string]bool, progress func(done, total int64), read func(file int) error) error {
	var done, total int64
	for _, mark := range f.files {
		if !skip[mark.Name] {
			total += mark.Size
		}
	}
	var mutex sync.Mutex
	errs := make([]error, len(f.files))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(readers)
	for i, mark := range f.files {
		if skip[mark.Name] || running.Err() != nil {
			continue
		}
		group.Go(func() error {
			if errs[i] = read(i); errs[i] == nil && progress != nil {
				mutex.Lock()
				defer mutex.Unlock()
				done += mark.Size
				progress(done, total)
			}
			return errs[i]
		})
	}
	if group.Wait() != nil {
		for _, err := range errs {
			if err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (inv *inventory) location(index int32, height int64) Location {
	e := &inv.blocks[index]
	return Location{Height: height, Hash: e.Hash, File: inv.files[e.file].Name, Offset: e.Offset, Size: e.Size}
}
