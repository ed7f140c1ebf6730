package source

import (
	"fmt"
	"slices"

	"github.com/assay-btc/assay/internal/words"
	"github.com/assay-btc/assay/services/parser/source/blkfile"
	"github.com/assay-btc/assay/services/parser/source/header"
)

// damageIn describes the damage that may have made a hole, or returns "". The
// end of the last file is no such damage: a running node is writing there.
func (f *forest) damageIn(h *hole) string {
	tip, root := &f.blocks[h.below.tip()], &f.blocks[h.above.root()]
	suspect := ""
	for file := range f.contents {
		for _, fault := range f.contents[file].Faults {
			damaged, known := f.damagedAt(file, fault)
			_, mended := f.index[damaged.Hash]
			switch {
			case fault.Tail && file == len(f.files)-1:
			case known && !mended && (damaged.Parent == tip.Hash || damaged.Hash == root.Parent):
				return f.describeFault(file, fault)
			case known && mended && fault.Size <= blkfile.FrameSize+int64(damaged.Size):
			case suspect == "" && fault.Size > blkfile.FrameSize+header.Size && file >= int(min(tip.file, root.file))-1 && file <= int(max(tip.file, root.file))+1:
				suspect = f.describeFault(file, fault)
			}
		}
	}
	return suspect
}

// damagedAt returns the block with which a fault starts, if its header is whole.
func (inv *inventory) damagedAt(file int, fault blkfile.Fault) (blkfile.Damaged, bool) {
	all := inv.contents[file].Damaged
	if i := slices.IndexFunc(all, func(d blkfile.Damaged) bool { return d.Offset == fault.Offset+blkfile.FrameSize }); i >= 0 {
		return all[i], true
	}
	return blkfile.Damaged{}, false
}

// fileLostIn describes the file that is absent from around a hole, or returns "".
func (f *forest) fileLostIn(h *hole) string {
	a, b := int(f.blocks[h.below.tip()].file), int(f.blocks[h.above.root()].file)
	for file := max(min(a, b)-1, 0); file <= max(a, b) && file+1 < len(f.files); file++ {
		if number := blkfile.Number(f.files[file].Name); number >= 0 && blkfile.Number(f.files[file+1].Name) > number+1 {
			return fmt.Sprintf("blk%05d.dat is missing", number+1)
		}
	}
	return ""
}

func (inv *inventory) describeFault(file int, fault blkfile.Fault) string {
	return fmt.Sprintf("%s holds %s at offset %d", inv.path(file), fault.Cause, fault.Offset)
}

// warnOfFaults reports the first few stretches that hold no block, and counts the rest.
func (s *survey) warnOfFaults(inv *inventory) {
	const shown = 5
	total := 0
	for file := range inv.contents {
		for _, fault := range inv.contents[file].Faults {
			if total++; total <= shown {
				s.plan.warn("%s: skipped %s", inv.describeFault(file, fault), words.Counted(int(fault.Size), "byte"))
			}
		}
	}
	if total > shown {
		s.plan.warn("skipped %s with no valid block", words.Counted(total-shown, "more place"))
	}
}
