package timeline

import (
	"fmt"
	"regexp"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/text/escape"
)

// entry is a moment, and the like ones folded into it.
type entry struct {
	report.Moment
	times int
	until report.Seconds
}

var numbers = regexp.MustCompile(`\d[\d.hms]*`)

// fold merges each look, and each trouble, into an earlier one of its group that
// differs only in numbers, unless nodetend has acted or been given work in between.
func fold(moments []report.Moment) []entry {
	var entries []entry
	open := map[string]map[string]int{} // by group, then by gist
	for _, m := range moments {
		switch m.Kind {
		case report.Look, report.Trouble:
			gist := numbers.ReplaceAllString(m.What+"\n"+m.Why, "")
			if i, ok := open[m.Subject()][gist]; ok {
				entries[i].times++
				entries[i].until = m.At
				continue
			}
			if open[m.Subject()] == nil {
				open[m.Subject()] = map[string]int{}
			}
			open[m.Subject()][gist] = len(entries)
		case report.Call:
			delete(open, m.Subject())
		case report.Outside:
			if n := len(entries); n > 0 && m.At-entries[n-1].At > report.Seconds(time.Second) {
				clear(open)
			}
		default:
		}
		entries = append(entries, entry{Moment: m, times: 1})
	}
	return entries
}

func (p *page) story() {
	var date, second string
	for _, e := range fold(p.runs[0].Moments) {
		if p.brief && (e.Kind == report.Look || e.Routine) {
			continue
		}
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
		if e.Site != "" || len(p.runs[0].Groups) > 1 && e.Group != "" {
			what = e.Subject() + ": " + what
		}
		if e.times > 1 {
			what += fmt.Sprintf(" (%d times in %s)", e.times, span(e.until-e.At))
		}
		p.entry(padRight(faint.Render(stamp), 10), what, e.Moment)
	}
}

// entry tells of one moment: when, who, what, and under that why.
func (p *page) entry(when, what string, m report.Moment) {
	const whoWidth = len("autoscaler  ")
	whoStyle, whatStyle := styles(m.Kind)
	lead := when + padRight(whoStyle.Render(escape.Text(m.Who)), whoWidth)
	p.paragraph(lead, what, whatStyle)
	omitted := p.brief && m.Kind == report.Call
	if m.Why != "" && !omitted {
		p.paragraph(padRight("", lipgloss.Width(lead))+faint.Render("└ "), m.Why, faint)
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
