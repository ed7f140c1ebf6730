// Package features turns the scanned graph into the rows that models read. A
// row is a transaction, and its key is its position. No feature reads a label,
// and none is an id, a height or a date.
//
//   - local.go, hop.go, louvain.go, chain.go: the columns, by group
//   - batch.go, links.go: transactions in memory, and their neighbours
//   - rows.go: any transactions; plan.go, stream.go, mail.go: all those of some heights
//   - neighbourhood.go, held.go: rows with their edges
//   - classes.go, sample.go: which transactions have a class
package features

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/memo"
	"github.com/assay-btc/assay/internal/memory"
	"github.com/assay-btc/assay/internal/settings"
	"github.com/assay-btc/assay/services/detector/mixer"
)

// Version rises whenever the same graph can give other values in a column.
const Version = 1

// The groups of columns.
const (
	Local   = "local"
	Hop     = "hop"
	Degree  = "degree"
	Louvain = "louvain"
	Chain   = "chain"
)

var (
	// Groups lists the groups in the order of their columns.
	Groups = []string{Local, Hop, Degree, Louvain, Chain}
	// DefaultGroups leaves out Louvain, which needs the whole graph in memory.
	DefaultGroups = []string{Local, Hop, Degree, Chain}

	columnsOf = map[string][]column{Local: localColumns, Hop: hopColumns(), Degree: degreeColumns, Louvain: louvainColumns, Chain: chainColumns}
	unknown   = float32(math.NaN())
)

type column struct{ name, phrase string }

// Source reads the features of one revision of the graph. It is safe for concurrent use.
type Source struct {
	// Window is about how many inputs and outputs a core holds at once in a
	// stream. It changes no value.
	Window int
	// MaxHeld is about the most bytes that Hold takes.
	MaxHeld int64

	view        *graph.View
	mixer       mixer.Settings
	groups      []string
	columns     []string
	communities memo.Cache[struct{}, *communities]
	whole       memo.Cache[struct{}, *plan]
	holding     sync.Mutex
	held        atomic.Pointer[held]
}

// New prepares some groups of columns, given in any order. It reads nothing.
func New(v *graph.View, groups []string) (*Source, error) {
	for _, g := range groups {
		if columnsOf[g] == nil {
			return nil, fmt.Errorf("%q is no group of features: choose from %s", g, strings.Join(Groups, ", "))
		}
	}
	if len(groups) == 0 {
		return nil, fmt.Errorf("choose at least one group of features from %s", strings.Join(Groups, ", "))
	}
	stored, err := settings.Parse(v.Settings)
	s := &Source{Window: 1 << 18, MaxHeld: max(memory.Total()/8, 1<<30), view: v, mixer: stored.Mixer}
	for _, g := range Groups {
		if slices.Contains(groups, g) {
			s.groups, s.columns = append(s.groups, g), append(s.columns, names(g)...)
		}
	}
	return s, err
}

func names(group string) []string {
	return graph.Column(columnsOf[group], func(c *column) string { return c.name })
}

// Columns names the columns of every row, in order.
func (s *Source) Columns() []string { return slices.Clone(s.columns) }

func (s *Source) has(group string) bool { return slices.Contains(s.groups, group) }

// Describe gives a plain phrase for a column. One of another source is its own description.
func Describe(name string) string {
	for _, columns := range columnsOf {
		if at := slices.IndexFunc(columns, func(c column) bool { return c.name == name }); at >= 0 {
			return columns[at].phrase
		}
	}
	return name
}

func flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}
