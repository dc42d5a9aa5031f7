package timeline

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/nodetend/nodetend/internal/plain"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

const labelWidth, cellWidth = 31, 18

func (p *page) groupNames() []string { return slices.Sorted(maps.Keys(p.runs[0].Groups)) }

// comparison closes the page with each group's outcome, the runs side by side.
func (p *page) comparison() {
	p.line()
	heading := padRight("Simulated, not measured", labelWidth)
	for _, run := range p.runs {
		heading += padRight(run.Label, cellWidth)
	}
	p.line(bold.Render(strings.TrimSpace(heading)))
	for _, name := range p.groupNames() {
		p.paragraph("", name, lipgloss.Style{})
		p.row(name, "Sizes at the end", "", func(g report.Group) string {
			if g.Deleted {
				return "deleted"
			}
			return g.Size
		})
		p.replacementRows(name)
		if len(p.runs[0].Groups[name].Updates) == 0 {
			continue
		}
		p.row(name, "Release at the end", "", func(g report.Group) string { return g.Release })
		p.timeRow(name, "Last update, start to end", func(u report.Update) (from, to *report.Seconds) {
			return &u.StartedAt, u.EndedAt
		})
		if updates := p.runs[0].Groups[name].Updates; updates[len(updates)-1].PodsMovedAt != nil {
			p.timeRow(name, "Start to every pod moved", func(u report.Update) (from, to *report.Seconds) {
				return &u.StartedAt, u.PodsMovedAt
			})
		}
		p.timeRow(name, "Last old node to no surplus", func(u report.Update) (from, to *report.Seconds) {
			return u.OldNodesGoneAt, u.SurplusGoneAt
		})
		p.row(name, "Surplus node-minutes", "", func(g report.Group) string { return fmt.Sprintf("%.0f", g.SurplusNodeMinutes) })
		p.sharedBatch(name)
	}
}

// sharedBatch warns that plain EKS was given the batch that nodetend set, so the columns hide what that batch gains.
func (p *page) sharedBatch(name string) {
	var set, used scenario.Unavailable
	for _, write := range p.runs[0].Writes {
		switch in := write.Input; {
		case write.Group != name || write.Error != nil || write.Repeat:
		case write.Call == "eks:UpdateNodegroupVersion":
			used = set
		case in.MaxUnavailablePercentage > 0:
			set = scenario.Unavailable{N: in.MaxUnavailablePercentage, Percent: true}
		case in.MaxUnavailable > 0:
			set = scenario.Unavailable{N: in.MaxUnavailable}
		}
	}
	own, seeded := p.scenario.StartingGroup(name)
	if len(p.runs) == 1 || used.N == 0 || seeded && used == own.MaxUnavailable {
		return
	}
	text := fmt.Sprintf("Both columns use max-unavailable %v, because the plain run repeats nodetend's EKS calls by hand.", used)
	p.paragraph("  ", text, faint)
	if other := p.runs[len(p.runs)-1].OwnBatch; seeded && other != nil {
		took := "has not finished by the end"
		if updates := other.Groups[name].Updates; len(updates) > 0 && updates[len(updates)-1].EndedAt != nil {
			last := updates[len(updates)-1]
			took = "takes " + span(*last.EndedAt-last.StartedAt)
		}
		p.paragraph("  ", fmt.Sprintf("At the group's own max-unavailable of %v, plain EKS %s.", own.MaxUnavailable, took), bold)
	}
}

// replacementRows tell of a group's last replacement, if it had one.
func (p *page) replacementRows(name string) {
	if len(p.runs[0].Groups[name].Replacements) == 0 {
		return
	}
	row := func(label string, cell func(report.Replacement) string) {
		p.row(name, label, "", func(g report.Group) string {
			if len(g.Replacements) == 0 {
				return "none"
			}
			return cell(g.Replacements[len(g.Replacements)-1])
		})
	}
	until := func(from report.Seconds, to *report.Seconds) string {
		if to == nil {
			return "not reached"
		}
		return span(*to - from)
	}
	row("Replacement, start to end", func(r report.Replacement) string { return until(r.StartedAt, r.EndedAt) })
	if len(p.runs[0].Workloads) > 0 {
		row("Start to every pod moved", func(r report.Replacement) string { return until(r.StartedAt, r.PodsMovedAt) })
	}
	row("Extra node-minutes", func(r report.Replacement) string { return fmt.Sprintf("%.0f", r.ExtraNodeMinutes) })
}

// workloadRows tell how far each workload fell, and how often its pods were moved.
func (p *page) workloadRows() {
	for _, name := range slices.Sorted(maps.Keys(p.runs[0].Workloads)) {
		p.paragraph("", name, lipgloss.Style{})
		text, moves := padRight("  Pods Ready: fewest, last", labelWidth), padRight("  Pod moves", labelWidth)
		for _, run := range p.runs {
			text += padRight(fmt.Sprintf("%d, %d", run.Workloads[name].LowestReady, run.Workloads[name].Ready), cellWidth)
			moves += padRight(strconv.Itoa(run.Workloads[name].Moves), cellWidth)
		}
		p.line(text)
		p.line(moves)
	}
}

func (p *page) row(name, label, remark string, cell func(report.Group) string) {
	text := padRight("  "+label, labelWidth)
	for _, run := range p.runs {
		text += padRight(plain.Text(cell(run.Groups[name]))+" ", cellWidth)
	}
	if remark != "" {
		text += good.Render(remark)
	}
	p.line(text)
}

// timeRow compares a stretch of each run's last update.
func (p *page) timeRow(name, label string, ends func(report.Update) (from, to *report.Seconds)) {
	length := func(g report.Group) (report.Seconds, bool) {
		if len(g.Updates) == 0 {
			return 0, false
		}
		from, to := ends(g.Updates[len(g.Updates)-1])
		if from == nil || to == nil {
			return 0, false
		}
		return *to - *from, true
	}
	var remark string
	first, _ := length(p.runs[0].Groups[name])
	last, _ := length(p.runs[len(p.runs)-1].Groups[name])
	if first > 0 && last > 0 {
		remark = ratio(float64(first), float64(last))
	}
	p.row(name, label, remark, func(g report.Group) string {
		if d, ok := length(g); ok {
			return span(d)
		}
		return "not reached"
	})
}

// ratio says how one time compares with another, unless they are much the same.
func ratio(this, that float64) string {
	const notable = 1.1
	switch {
	case that/this >= notable:
		return fmt.Sprintf("%.1fx shorter", that/this)
	case this/that >= notable:
		return fmt.Sprintf("%.1fx longer", this/that)
	default:
		return ""
	}
}
