package timeline

import (
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// Live tells a run while it goes on.
type Live struct {
	page *page
	seen int // moments
	told int // entries
}

// NewLive returns a Live that has told nothing yet.
func NewLive(s *scenario.Scenario, width int) *Live {
	return &Live{page: newPage(s, width, nil)}
}

// More takes the whole story so far and renders what has not been told. Repeats are left out.
func (l *Live) More(moments []report.Moment) string {
	if len(moments) == l.seen {
		return ""
	}
	entries, p := fold(moments), l.page
	p.Reset()
	for _, e := range entries[l.told:] {
		what := e.What
		if e.Subject() != "" {
			what = e.Subject() + ": " + what
		}
		p.entry(faint.Render(p.clock(e.At).Format("Mon "+time.TimeOnly))+"  ", what, e.Moment)
	}
	l.seen, l.told = len(moments), len(entries)
	return p.String()
}
