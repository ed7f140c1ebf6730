package blkfile

import (
	"bytes"
	"fmt"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source/header"
)

// maxDamaged bounds the bodies that one file can make Scan decode in vain.
const maxDamaged = 1000

// Record is a block in a blk file. Offset and Size leave the frame out.
type Record struct {
	header.Header
	Offset int64
	Size   uint32
}

// Damaged is a block whose header is sound and whose body is not.
type Damaged struct {
	Record
	Cause string
}

// Contents is what a blk file holds, in file order.
type Contents struct {
	Records []Record
	Damaged []Damaged
	Faults  []Fault // these cover Damaged too
}

// Scan lists the blocks whose headers prove their work. It trusts a record that
// ends at the next magic or at the end of the file, and decodes any other.
func (f *File) Scan(params *chaincfg.Params) (Contents, error) {
	s := scanner{file: f, params: params, magic: network.MagicOf(params)}
	var err error
	s.Faults, err = f.Walk(s.magic, s.visit)
	return s.Contents, err
}

type scanner struct {
	Contents
	file   *File
	params *chaincfg.Params
	magic  network.Magic
	raw    []byte
	block  block.Block
}

func (s *scanner) visit(offset int64, size uint32) (end int64, cause string, err error) {
	raw, err := s.file.Peek(offset, header.Size)
	if err != nil || len(raw) < header.Size {
		return 0, CauseTorn, err
	}
	record := Record{header.Parse(raw), offset, size}
	if !network.Proves(s.params, &record.Hash, record.Bits) {
		return 0, "a record with no valid proof of work", nil
	}
	if cause, err = s.check(&record); err != nil {
		return 0, "", err
	}
	if cause == "" {
		s.Records = append(s.Records, record)
		return offset + int64(size), "", nil
	}
	if len(s.Damaged) == maxDamaged {
		return 0, "", fmt.Errorf("%s holds more than %d damaged blocks", s.file.file.Name(), maxDamaged)
	}
	s.Damaged = append(s.Damaged, Damaged{record, cause})
	return 0, cause, nil
}

func (s *scanner) check(record *Record) (cause string, err error) {
	end := record.Offset + int64(record.Size)
	switch {
	case record.Size <= header.Size || record.Size > header.MaxBlockSize:
		return fmt.Sprintf("a record with the impossible length %d", record.Size), nil
	case end > s.file.Size:
		return CauseTorn, nil
	case end == s.file.Size:
		return "", nil
	}
	next, err := s.file.Peek(end, FrameSize+header.Size)
	if err != nil || bytes.HasPrefix(next, s.magic[:]) {
		return "", err
	}
	if s.raw, err = s.file.Read(s.raw, record.Offset, int(record.Size)); err != nil {
		return "", err
	}
	if err := s.block.Decode(s.raw); err != nil {
		cause = fmt.Sprintf("a damaged or half-written block (%v)", err)
	}
	return cause, nil
}
