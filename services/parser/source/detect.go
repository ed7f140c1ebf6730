package source

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/services/parser/source/blkfile"
)

// detectFiles is how many blk files may hold nothing readable before the source is refused.
const detectFiles = 8

// detectFramed returns the network of a folder of blk files.
func detectFramed(f *folder, key blkfile.Key, hint *chaincfg.Params) (*chaincfg.Params, error) {
	written, advice := false, ""
	for i := range min(len(f.files), detectFiles) {
		file, err := blkfile.Open(f.path(i), key)
		if err != nil {
			return nil, classify(err)
		}
		params, err := file.Detect(hint)
		if params == nil {
			written = written || !file.Unwritten()
			if guess, ok := file.GuessKey(); ok {
				advice = fmt.Sprintf(" (the genesis block shows that its bytes are %x)", guess)
			}
		}
		_ = file.Close() // only read
		if params != nil || err != nil {
			return params, classify(err)
		}
	}
	if !written {
		return nil, bad("%s holds no blocks: nothing has been written to it", f)
	}
	keyPath := filepath.Join(f.dir, blkfile.KeyName)
	if _, err := os.Stat(keyPath); err == nil {
		return nil, bad("%s holds no Bitcoin blocks under the XOR key in %s: the files are damaged, or the key is not theirs%s", f, keyPath, advice)
	}
	if advice != "" {
		return nil, bad("%s is XOR-ed and the key is missing: restore %s%s", f, keyPath, advice)
	}
	return nil, bad("%s holds no readable Bitcoin blocks: if Bitcoin Core 28 or later wrote it, it is XOR-ed and the key, %s, is missing", f, keyPath)
}

// detectBare returns the network of blocks that come without a magic.
func detectBare(inv *inventory, hint *chaincfg.Params) (*chaincfg.Params, error) {
	var possible []*chaincfg.Params
	for i := range inv.blocks {
		b := &inv.blocks[i]
		own := network.ByWork(&b.Hash, b.Bits, b.Time)
		for _, params := range []*chaincfg.Params{network.ByGenesis(b.Hash), network.ByGenesis(b.Parent)} {
			if params != nil && network.Proves(params, &b.Hash, b.Bits) {
				own = []*chaincfg.Params{params}
			}
		}
		if i == 0 {
			possible = own
		}
		before := names(possible)
		possible = slices.DeleteFunc(possible, func(params *chaincfg.Params) bool { return !slices.Contains(own, params) })
		if len(possible) == 0 {
			return nil, bad("%s is a %s block, but the files before it hold %s blocks", inv.path(int(b.file)), names(own), before)
		}
	}
	for _, params := range possible {
		if hint != nil && *hint.GenesisHash == *params.GenesisHash {
			return hint, nil
		}
	}
	if len(possible) > 1 {
		return nil, bad("%s holds blocks of %s: say which with --network", inv.folder, names(possible))
	}
	return possible[0], nil
}

func names(networks []*chaincfg.Params) string {
	var all []string
	for _, params := range networks {
		all = append(all, params.Name)
	}
	return strings.Join(all, " or ")
}
