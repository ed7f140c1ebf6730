package source

import (
	"encoding/binary"
	"fmt"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/block"
	"github.com/assay-btc/assay/services/parser/source/bare"
)

const (
	// coinbasePrefix is how much of a block holds the height in its coinbase.
	coinbasePrefix = 160
	// maxHeight is centuries away. A greater number is no height.
	maxHeight = 1<<24 - 1
	// mainnetBIP34Time is shortly before block 227,931. Older coinbases may start with any number.
	mainnetBIP34Time = 1364000000
)

// placeByClaims takes a run's heights from what its files and coinbases say. A
// name cannot overrule a coinbase that consensus has checked, so there the two must agree.
func (s *survey) placeByClaims(f *forest, r *run) error {
	claimed, err := s.coinbaseHeight(f, r.tip())
	if err != nil {
		return err
	}
	if low := claimed - int64(len(r.blocks)) + 1; low > 1 {
		r.low = low
	}
	for above, i := range r.blocks {
		if f.framed {
			break
		}
		named, ok := bare.NamedHeight(f.files[f.blocks[i].file].Name)
		if !ok {
			continue
		}
		if r.low == none {
			r.low = named - int64(above)
			return f.checkClaim(r, "the name of "+f.path(int(f.blocks[i].file)))
		}
		if named != f.height(i) {
			return bad("%s is named for height %d, but the coinbase puts it at %d: rename the file", f.path(int(f.blocks[i].file)), named, f.height(i))
		}
		break
	}
	return nil
}

// checkClaim refuses heights that a run with an unknown parent and no height in its coinbase cannot have.
func (f *forest) checkClaim(r *run, by string) error {
	bip34 := int64(f.params.BIP0034Height)
	switch {
	case r.low <= 1:
		return bad("%s puts block %s at height %d, but it does not follow %s's genesis block", by, f.describe(r.root()), r.low, f.params.Name)
	case r.high() > maxHeight || bip34 > 1 && r.high() >= bip34:
		return bad("%s puts block %s at height %d, but its coinbase does not say so", by, f.describe(r.tip()), r.high())
	}
	return nil
}

// coinbaseHeight returns the height in a block's coinbase where BIP 34 vouches for it, or none.
func (s *survey) coinbaseHeight(f *forest, i int32) (int64, error) {
	prefix, err := s.reader.read(f.location(i, none), coinbasePrefix)
	if err != nil {
		return none, classify(fmt.Errorf("block %s: %w", f.describe(i), err))
	}
	height, ok := block.CoinbaseHeight(prefix)
	bip34 := int64(f.params.BIP0034Height)
	switch {
	case !ok || height < bip34 || height > maxHeight:
	case bip34 > 1 && int32(binary.LittleEndian.Uint32(prefix)) < 2:
	case f.params == &chaincfg.MainNetParams && f.blocks[i].Time < mainnetBIP34Time:
	default:
		return height, nil
	}
	return none, nil
}
