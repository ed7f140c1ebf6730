package picture

import (
	"fmt"
	"strings"
)

// Point is an amount from a time on.
type Point struct{ Time, Sat int64 }

// Chart is the dot of the "chart" template. Its paths fill a box of 1000 by 100, from zero to Most.
type Chart struct {
	Line, Area  string
	First, Last Point
	Most        int64
}

// Steps charts amounts over time, or gives nil for none.
func Steps(points []Point) *Chart {
	if len(points) == 0 {
		return nil
	}
	c := &Chart{First: points[0], Last: points[len(points)-1]}
	for _, p := range points {
		c.Most, c.Last.Time = max(c.Most, p.Sat), max(c.Last.Time, p.Time)
	}
	// The first rise and the last level get room, even if all is in one block.
	const edge, span = 20.0, 960.0
	var line strings.Builder
	line.WriteString("M0 100")
	x := edge
	for i, p := range points {
		along := float64(i) / float64(max(len(points)-1, 1))
		if c.Last.Time > c.First.Time {
			along = float64(p.Time-c.First.Time) / float64(c.Last.Time-c.First.Time)
		}
		x = max(x, edge+span*along) // block times can go backwards
		fmt.Fprintf(&line, "H%.1fV%.1f", x, 100-100*float64(p.Sat)/float64(max(c.Most, 1)))
	}
	c.Line = line.String() + "H1000"
	c.Area = c.Line + "V100Z"
	return c
}
