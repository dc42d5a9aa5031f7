package timeline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/nodetend/nodetend/internal/sim/report"
)

const (
	maxCharts = 4
	chartRows = 4
	axisWidth = len("  1000 |")
)

var eighths = []rune(" ▁▂▃▄▅▆▇█")

// A drawing is one chart, and the runs of each group that it stands for.
type drawing struct {
	top      int
	rows     []string
	axis     string
	style    lipgloss.Style
	subjects []subject
}

type subject struct{ group, run string }

// charts draws the groups whose node count moved, each run on the same scales. Charts that look the same are drawn once.
func (p *page) charts() {
	names := p.chartedGroups()
	var drawings []drawing
	for _, name := range names[:min(len(names), maxCharts)] {
		for _, d := range p.drawings(name) {
			if i := slices.IndexFunc(drawings, d.looksLike); i >= 0 {
				drawings[i].subjects = append(drawings[i].subjects, d.subjects...)
			} else {
				drawings = append(drawings, d)
			}
		}
	}
	for i, d := range drawings {
		// Charts of the same stretch of time stand together, over one axis.
		if i == 0 || drawings[i-1].axis != d.axis {
			p.line()
		}
		p.draw(d)
		if i == len(drawings)-1 || drawings[i+1].axis != d.axis {
			p.line(strings.Repeat(" ", axisWidth), faint.Render(d.axis))
		}
	}
	if len(names) > maxCharts {
		p.line()
		p.line(faint.Render(fmt.Sprintf("%d of %d groups are drawn; --json has them all.", maxCharts, len(names))))
	}
}

func (p *page) chartedGroups() []string {
	moved := slices.DeleteFunc(p.groupNames(), func(name string) bool {
		_, _, ok := p.activeSpan(name)
		return !ok
	})
	updated := slices.DeleteFunc(slices.Clone(moved), func(name string) bool {
		g := p.runs[0].Groups[name]
		return len(g.Updates)+len(g.Replacements) == 0
	})
	if p.brief && len(updated) > 0 {
		return updated
	}
	return moved
}

// activeSpan returns the part of the run in which a group's count moved, with a margin.
func (p *page) activeSpan(name string) (from, to report.Seconds, ok bool) {
	end := report.Seconds(p.scenario.Run)
	from = end
	for _, run := range p.runs {
		if changes := run.Groups[name].Listed.Between(0, end)[1:]; len(changes) > 0 {
			from, to, ok = min(from, changes[0].At), max(to, changes[len(changes)-1].At), true
		}
	}
	margin := max((to-from)/12, report.Seconds(2*time.Minute))
	return max(from-margin, 0), min(to+margin, end), ok
}

func (p *page) columns() int { return p.width - axisWidth - 1 }

// drawings has one chart of a group for each run.
func (p *page) drawings(name string) (drawings []drawing) {
	from, to, _ := p.activeSpan(name)
	top := 1
	for _, run := range p.runs {
		_, highest := run.Groups[name].Listed.Between(from, to).Range()
		top = max(top, highest)
	}
	style := ours
	for _, run := range p.runs {
		drawings = append(drawings, drawing{
			top: top, rows: bars(run.Groups[name].Listed, from, to, top, p.columns()), axis: p.timeAxis(from, to, p.columns()),
			style: style, subjects: []subject{{name, run.Label}},
		})
		style = yours
	}
	return drawings
}

func (d drawing) looksLike(other drawing) bool {
	return d.top == other.top && d.axis == other.axis && slices.Equal(d.rows, other.rows)
}

func (d drawing) title() string {
	title := "Nodes in "
	for i, s := range d.subjects {
		switch {
		case i == 0:
			title += s.group + " " + s.run
		case s.group == d.subjects[i-1].group:
			title += " and " + s.run
		default:
			title += ", and in " + s.group + " " + s.run
		}
	}
	return title
}

func (p *page) draw(d drawing) {
	p.paragraph("", d.title(), bold)
	for row, bars := range d.rows {
		axis := "│"
		if row == 0 {
			axis = strconv.Itoa(d.top) + " ┤"
		}
		p.line(faint.Render(fmt.Sprintf("%*s", axisWidth, axis)), d.style.Render(strings.TrimRight(bars, " ")))
	}
	p.line(faint.Render(fmt.Sprintf("%*s", axisWidth, "0 └") + strings.Repeat("─", p.columns())))
}

// bars draws a series, top row first. A column shows the highest count in its
// stretch of time, so that a short surge is not lost.
func bars(series report.Series, from, to report.Seconds, top, columns int) []string {
	rows := make([]string, chartRows)
	step := (to - from) / report.Seconds(columns)
	for column := range report.Seconds(columns) {
		_, count := series.Between(from+column*step, from+(column+1)*step).Range()
		height := (count*chartRows*8 + top - 1) / top
		for row := range rows {
			rows[row] += string(eighths[min(max(height-(chartRows-1-row)*8, 0), 8)])
		}
	}
	return rows
}

// timeAxis labels round times, each starting at its column.
func (p *page) timeAxis(from, to report.Seconds, columns int) string {
	const day = 24 * time.Hour
	length, layout := time.Duration(to-from), "15:04"
	if length > day {
		layout = "Jan 2 15:04"
	}
	perColumn := max(length/time.Duration(columns), 1)
	var tick time.Duration
	for _, tick = range []time.Duration{
		time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 15 * time.Minute, 30 * time.Minute,
		time.Hour, 2 * time.Hour, 6 * time.Hour, 12 * time.Hour, day, 2 * day, 7 * day, 28 * day,
	} {
		if int(tick/perColumn) >= len(layout)+3 {
			break
		}
	}
	var axis string
	for t := p.clock(from - 1).Truncate(tick).Add(tick); ; t = t.Add(tick) {
		column := int(t.Sub(p.clock(from)) / perColumn)
		if column+len(layout) >= columns {
			return axis
		}
		axis = padRight(axis, column) + t.Format(layout)
	}
}
