//go:build linux

package main

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay-btc/assay/services/parser/source/blkfile"
)

// floorBatch blocks go to a core at a time, so that its reads stay in order.
const floorBatch = 32

// floor times a plain hashing of the chain, with crypto/sha256 on all cores: read each block,
// hash its txids and check its merkle root. It has a decoder of its own, which
// trusts its input and keeps nothing, and is given the blocks' places for free.
func floor(c *chain) (time.Duration, error) {
	key, err := blkfile.LoadKey(c.Dir)
	if err != nil {
		return 0, err
	}
	start := time.Now()
	var next atomic.Int64
	var group errgroup.Group
	for range runtime.NumCPU() {
		group.Go(func() error {
			h := hasher{sha: sha256.New()}
			var raw []byte
			for {
				from := min(int(next.Add(floorBatch))-floorBatch, len(c.Blocks))
				if from == len(c.Blocks) {
					return nil
				}
				files := map[string]*blkfile.File{}
				for _, at := range c.Blocks[from:min(from+floorBatch, len(c.Blocks))] {
					var err error
					if files[at.File] == nil {
						if files[at.File], err = blkfile.Open(filepath.Join(c.Dir, at.File), key); err != nil {
							return err
						}
					}
					if raw, err = files[at.File].Read(raw, at.Offset, int(at.Size)); err != nil {
						return err
					}
					if h.merkleRoot(raw) != [32]byte(raw[36:]) {
						return fmt.Errorf("the floor got the merkle root of block %d wrong", at.Height)
					}
				}
				for _, f := range files {
					f.Close()
				}
			}
		})
	}
	err = group.Wait()
	return time.Since(start), err
}

type hasher struct {
	sha   hash.Hash
	raw   []byte
	at    int
	sum   []byte
	level []byte
}

func (h *hasher) count() int {
	first := h.raw[h.at]
	if h.at++; first < 0xfd {
		return int(first)
	}
	size := 2 << (first - 0xfd)
	n := binary.LittleEndian.Uint64(h.raw[h.at:]) & (1<<(8*size) - 1)
	h.at += size
	return int(n)
}

func (h *hasher) skip(before, after int) {
	h.at += before
	n := h.count()
	h.at += n + after
}

func (h *hasher) addTxid() {
	start := h.at
	segwit := h.raw[start+4] == 0
	if h.at += 4; segwit {
		h.at += 2
	}
	body := h.at
	inputs := h.count()
	for range inputs {
		h.skip(36, 4)
	}
	for range h.count() {
		h.skip(8, 0)
	}
	end := h.at
	for i := 0; segwit && i < inputs; i++ {
		for range h.count() {
			h.skip(0, 0)
		}
	}
	h.sha.Reset()
	h.sha.Write(h.raw[start : start+4])
	h.sha.Write(h.raw[body:end])
	h.sha.Write(h.raw[h.at : h.at+4])
	h.at += 4
	h.sum = h.sha.Sum(h.sum[:0])
	id := sha256.Sum256(h.sum)
	h.level = append(h.level, id[:]...)
}

func (h *hasher) merkleRoot(raw []byte) [32]byte {
	h.raw, h.at, h.level = raw, 80, h.level[:0]
	for range h.count() {
		h.addTxid()
	}
	for len(h.level) > 32 {
		if len(h.level)%64 != 0 {
			h.level = append(h.level, h.level[len(h.level)-32:]...)
		}
		for i := 0; i < len(h.level); i += 64 {
			once := sha256.Sum256(h.level[i : i+64])
			*(*[32]byte)(h.level[i/2:]) = sha256.Sum256(once[:])
		}
		h.level = h.level[:len(h.level)/2]
	}
	return [32]byte(h.level)
}

// floor is the median of the run's.
func (l *lab) floor(c *chain) (time.Duration, error) {
	took := make([]time.Duration, l.runs)
	for i := range took {
		err := l.settle(c)
		if err == nil {
			took[i], err = floor(c)
		}
		if err != nil {
			return 0, err
		}
	}
	return median(took), nil
}
