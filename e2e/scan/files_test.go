package scan

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/harness"
	"github.com/assay-btc/assay/internal/realdata"
	st "github.com/assay-btc/assay/services/parser/source/sourcetest"
)

const (
	xorKey = 0x9547_3930_f368_0c28
	blk0   = "blk00000.dat"
)

func oneFile(t *testing.T, parts ...[]byte) *st.Folder {
	folder := st.NewFolder(t, xorKey)
	folder.Append(blk0, parts...)
	return folder
}

func flip(data []byte, at int) []byte {
	data = bytes.Clone(data)
	data[(at+len(data))%len(data)] ^= 0x40
	return data
}

// refused checks that a scan fails with these texts, and leaves the store as it was.
func refused(a *harness.Assay, scan []string, texts ...string) harness.Result {
	a.TB.Helper()
	before := a.OK("status", "--json").Stdout
	r := a.Run(append([]string{"scan"}, scan...)...).Expect(a.TB, 1, texts...)
	require.Empty(a.TB, r.Stdout)
	require.Equal(a.TB, before, a.OK("status", "--json").Stdout)
	return r
}

func TestUntidyFilesGiveTheCleanAnswer(t *testing.T) {
	t.Parallel()
	chain := st.Chain(40, 1)
	first, rest, next := st.Blk(chain[:20]...), st.Blk(chain[20:]...), st.Blk(chain[40].Extend(1, 1)...)
	huge := bytes.Clone(next)
	binary.LittleEndian.PutUint32(huge[4:], 1<<32-1)
	mixed := slices.Concat(chain, chain[5:9], chain[30].Extend(9, 2))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })

	plain := st.NewFolder(t, 0)
	plain.Add(0, chain...)
	want := harness.New(t).Scan(plain.Dir).Digest
	for name, c := range map[string]struct {
		parts [][]byte
		warns bool
	}{
		"XOR and zeros at the end":    {[][]byte{first, rest}, false},
		"any order, stale and twice":  {[][]byte{st.Blk(mixed...)}, false},
		"zeros between records":       {[][]byte{first, make([]byte, 5000), rest}, true},
		"junk between records":        {[][]byte{first, bytes.Repeat([]byte("junk"), 999), rest}, true},
		"a length with no body":       {[][]byte{first, next[:8], rest}, true},
		"a length beyond the file":    {[][]byte{first, huge, rest}, true},
		"a count beyond the file":     {[][]byte{first, st.Frame(append(bytes.Clone(chain[20].Raw[:80]), 255, 255, 255, 255, 255, 255, 255, 255, 127, 0)), rest}, true},
		"a torn tail":                 {[][]byte{first, rest, next[:len(next)/2]}, true},
		"blocks beyond a node's sync": {[][]byte{first, rest, st.Blk(chain[40].Extend(5, 1)[2:]...)}, true},
	} {
		t.Run(name, func(t *testing.T) {
			folder, a := oneFile(t, c.parts...), harness.New(t)
			folder.Reserve(blk0, 4096)
			r := a.OK("scan", folder.Dir)
			require.Equal(t, c.warns, bytes.Contains([]byte(r.Stderr), []byte("Warning: ")), r.Stderr)
			require.Contains(t, r.Stdout, want)
		})
	}
}

func TestBadFilesLeaveTheStoreAsItWas(t *testing.T) {
	t.Parallel()
	chain, a := st.Chain(1200, 1), harness.New(t)
	a.Scan(oneFile(t, st.Blk(chain[:10]...)).Dir)
	before := st.Blk(chain[:20]...)

	keyless := oneFile(t, before)
	require.NoError(t, os.Remove(keyless.Path("xor.dat")))
	refused(a, []string{keyless.Dir}, "xor.dat", "key is missing")

	header := oneFile(t, before, flip(st.Blk(chain[20]), 20), st.Blk(chain[21:30]...))
	refused(a, []string{header.Dir}, header.Path(blk0), fmt.Sprint("offset ", len(before)), "height 20", "strands 9 later blocks")

	refused(a, []string{oneFile(t, before, st.Blk(chain[21:]...)).Dir}, blk0, "height 20", "strands 1,180")

	lostFile := oneFile(t, before)
	lostFile.Add(2, chain[25:30]...)
	refused(a, []string{lostFile.Dir}, "blk00001.dat", "strands 5")

	refused(a, []string{realdata.Btcd(t, "blk_0_to_14131.dat")}, "mainnet", "regtest")

	empty := t.TempDir()
	refused(a, []string{empty}, empty)
	refused(a, []string{filepath.Join(empty, "absent")}, "absent")
	notes := filepath.Join(empty, "000123.bin")
	require.NoError(t, os.WriteFile(notes, []byte("no block"), 0o600))
	refused(a, []string{empty}, notes)
	refused(a, []string{oneFile(t, before).Dir, "--to", "5"}, "--rescan")
}

func TestACorruptBodyFailsOnlyItsTask(t *testing.T) {
	t.Parallel()
	chain, a := st.Chain(40, 1), harness.New(t)
	before := st.Blk(chain[:20]...)
	folder := oneFile(t, before, flip(st.Blk(chain[20]), -10), st.Blk(chain[21:]...))
	a.Scan(folder.Dir, "--to", "9")
	scan := []string{folder.Dir, "-v", "--range-size", "1"}
	r := refused(a, scan, fmt.Sprintf("%s, offset %d", folder.Path(blk0), len(before)+8), "height 20", "strands 20 later blocks", "--to 19")
	require.Len(t, r.Tasks(), 30)

	require.NoError(t, os.Remove(folder.Path(blk0)))
	folder.Append(blk0, st.Blk(chain...))
	r = a.Run(append([]string{"scan"}, scan...)...).Expect(t, 0, "Resuming parse: 30 of 31")
	require.Equal(t, []string{"parse.10", "join.0"}, r.Tasks()[:2])
	require.Equal(t, harness.Fresh(t, folder.Dir), a.Answer())
}

func TestTheAdviceForABadFirstBlockWorks(t *testing.T) {
	t.Parallel()
	chain, a := st.Chain(21, 1), harness.New(t)
	folder := oneFile(t, st.Blk(chain[:20]...), flip(st.Blk(chain[20]), -10), st.Blk(chain[21]))
	r := a.Run("scan", folder.Dir, "--from", "20").Expect(t, 1, "strands 1 later block.", "--from 21")
	require.NotContains(t, r.Stderr, "--to")
	r = a.Run("scan", folder.Dir, "--from", "21").Expect(t, 0, "Added 1 block in")
	require.NotRegexp(t, `\b1 (blocks|tasks|entities)`, r.Stderr+r.Stdout+a.OK("jobs", "list").Stdout)
}

func TestAPrunedNode(t *testing.T) {
	t.Parallel()
	chain, whole, pruned := st.Chain(60, 1), st.NewFolder(t, xorKey), st.NewFolder(t, xorKey)
	whole.Add(0, chain...)
	pruned.Add(7, slices.Concat(chain[25:28], chain[30:])...)
	a := harness.New(t)
	a.Run("scan", pruned.Dir).Expect(t, 0, "pruned", "height 30")
	require.Zero(t, a.Status().UnresolvedInputs)
	require.Equal(t, harness.Fresh(t, whole.Dir, "--from", "30"), a.Answer())
}

func TestACustomSignet(t *testing.T) {
	t.Parallel()
	data := realdata.Read(t, realdata.Path(t, "chains/signet/"+blk0))
	folder := oneFile(t, bytes.ReplaceAll(data, []byte{0x0a, 0x03, 0xcf, 0x40}, []byte{0xa5, 0xdf, 0x2d, 0xcb}))
	a := harness.New(t)
	s := a.Scan(folder.Dir)
	require.Equal(t, []any{"signet-a5df2dcb", int64(70)}, []any{s.Network, s.Blocks})
	coinbase := harness.One[harness.Tx](a, "tx", harness.One[harness.Block](a, "block", "1").Txids[0])
	require.True(t, harness.One[harness.Address](a, "address", coinbase.Outputs[0].Address).Seen)
}
