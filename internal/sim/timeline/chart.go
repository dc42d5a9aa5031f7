package timeline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
)

const (
	maxCharts = 4
	chartRows = 6
	axisWidth = len("  1000 |")
)

var eighths = []rune(" ▁▂▃▄▅▆▇█")

// charts draws the groups whose node count moved, each run on the same scales.
func (p *page) charts() {
	moved := slices.DeleteFunc(p.groupNames(), func(name string) bool {
		_, _, ok := p.activeSpan(name)
		return !ok
	})
	for _, name := range moved[:min(len(moved), maxCharts)] {
		p.chart(name)
	}
	if len(moved) > maxCharts {
		p.line()
		p.line(faint.Render(fmt.Sprintf("%d of the %d groups that changed are drawn; --json has them all.", maxCharts, len(moved))))
	}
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

func (p *page) chart(name string) {
	from, to, _ := p.activeSpan(name)
	top := 1
	for _, run := range p.runs {
		_, highest := run.Groups[name].Listed.Between(from, to).Range()
		top = max(top, highest)
	}
	columns := p.width - axisWidth - 1
	for i, run := range p.runs {
		p.line()
		p.paragraph("", "Nodes in "+name+" "+run.Label, bold)
		style := ours
		if i > 0 {
			style = yours
		}
		for row, bars := range bars(run.Groups[name].Listed, from, to, top, columns) {
			axis := "│"
			if row == 0 {
				axis = strconv.Itoa(top) + " ┤"
			}
			p.line(faint.Render(fmt.Sprintf("%*s", axisWidth, axis)), style.Render(strings.TrimRight(bars, " ")))
		}
		p.line(faint.Render(fmt.Sprintf("%*s", axisWidth, "0 └") + strings.Repeat("─", columns)))
	}
	p.line(strings.Repeat(" ", axisWidth), faint.Render(p.timeAxis(from, to, columns)))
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
