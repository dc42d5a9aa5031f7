package timeline

import (
	"fmt"
	"regexp"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/nodetend/nodetend/internal/cli/plain"
	"github.com/nodetend/nodetend/internal/sim/report"
)

// entry is a moment, and the like ones folded into it.
type entry struct {
	report.Moment
	times int
	until report.Seconds
}

var numbers = regexp.MustCompile(`\d[\d.hms]*`)

// fold merges each look, and each trouble, into the group's previous one if
// they differ in nothing but numbers and nodetend has not acted in between.
func fold(moments []report.Moment) []entry {
	type thread struct {
		group string
		kind  report.Kind
	}
	gist := func(m report.Moment) string { return numbers.ReplaceAllString(m.What+"\n"+m.Why, "") }
	var entries []entry
	open := map[thread]int{}
	for _, m := range moments {
		key := thread{m.Group, m.Kind}
		if i, ok := open[key]; ok && gist(entries[i].Moment) == gist(m) {
			entries[i].times++
			entries[i].until = m.At
			continue
		}
		switch m.Kind {
		case report.Look, report.Trouble:
			open[key] = len(entries)
		case report.Call:
			delete(open, thread{m.Group, report.Look})
			delete(open, thread{m.Group, report.Trouble})
		default:
		}
		entries = append(entries, entry{Moment: m, times: 1})
	}
	return entries
}

func (p *page) story() {
	const whoWidth = len("autoscaler  ")
	var date, second string
	for _, e := range fold(p.runs[0].Moments) {
		now := p.clock(e.At)
		if today := now.Format("Monday 2 January"); today != date {
			p.line()
			if date != "" || p.clock(report.Seconds(p.scenario.Run)).Format("Monday 2 January") != today {
				p.line(bold.Render(today))
			}
			date, second = today, ""
		}
		stamp := now.Format(time.TimeOnly)
		if stamp == second {
			stamp = ""
		} else {
			second = stamp
		}
		what := e.What
		if len(p.runs[0].Groups) > 1 && e.Group != "" {
			what = e.Group + ": " + what
		}
		if e.times > 1 {
			what += fmt.Sprintf(" (%d times in %s)", e.times, span(e.until-e.At))
		}
		whoStyle, whatStyle := styles(e.Kind)
		lead := padRight(faint.Render(stamp), 10) + padRight(whoStyle.Render(plain.Text(e.Who)), whoWidth)
		p.paragraph(lead, what, whatStyle)
		if e.Why != "" {
			p.paragraph(padRight("", lipgloss.Width(lead))+faint.Render("└ "), e.Why, faint)
		}
	}
}

func styles(kind report.Kind) (who, what lipgloss.Style) {
	switch kind {
	case report.Outside:
		return yours, what
	case report.Look:
		return ours, faint
	case report.Call:
		return ours, bold
	case report.Told:
		return good, what
	case report.Trouble:
		return bad, bad
	default:
		return who, what
	}
}
