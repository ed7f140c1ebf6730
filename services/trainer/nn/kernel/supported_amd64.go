package kernel

import "golang.org/x/sys/cpu"

func supported() []vectors {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := vectors{
		lanes:  8,
		wide:   [...]tile{1: wide1x8, 2: wide2x8, 4: wide4x8, 6: wide6x8},
		narrow: [...]tile{1: narrow1x8, 2: narrow2x8, 4: narrow4x8, 6: narrow6x8},
		exp:    expAVX, relu: reluAVX, elu: eluAVX, tanh: tanhAVX,
		reluBack: reluBackAVX, eluBack: eluBackAVX, tanhBack: tanhBackAVX, add: addAVX,
		dropout: dropoutAVX, adam: adamAVX, mixColumns: mixColumnsAVX, mixRows: mixRowsAVX,
		sumColumns: sumColumnsAVX, sumRows: sumRowsAVX, carry: carryAVX, dots: dotsAVX,
		cell: cellAVX, cellBack: cellBackAVX,
	}
	if !cpu.X86.HasAVX512F {
		return []vectors{avx2}
	}
	avx512 := avx2
	avx512.lanes = 16
	avx512.wide = [...]tile{1: wide1x16, 2: wide2x16, 4: wide4x16, 6: wide6x16}
	avx512.narrow = [...]tile{1: narrow1x16, 2: narrow2x16, 4: narrow4x16, 6: narrow6x16}
	return []vectors{avx512, avx2}
}
