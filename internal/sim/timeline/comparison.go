package timeline

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/text/escape"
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
		p.sizeRow(name)
		p.replacementRows(name)
		p.updateRows(name)
	}
}

// sizeRow heads a group's rows. A name that is too long for the column gets a line of its own.
func (p *page) sizeRow(name string) {
	label := escape.Text(name) + " ends at"
	if lipgloss.Width(label) >= labelWidth {
		p.paragraph("", name, lipgloss.Style{})
		label = "  Ends at"
	}
	p.row(name, label, func(g report.Group) string {
		if g.Deleted {
			return "deleted"
		}
		return g.Size
	})
	if p.runs[0].Groups[name].Standby != nil {
		p.row(name, "  Its standby ends at", standbySize)
	}
}

// A stretch is a part of an update. An end that was not reached is nil.
type stretch func(report.Update) (from, to *report.Seconds)

// whole lasts until the surplus has left too, since nodes that protection holds can outlast EKS's update.
func whole(u report.Update) (from, to *report.Seconds)   { return &u.StartedAt, u.OverAt() }
func moving(u report.Update) (from, to *report.Seconds)  { return &u.StartedAt, u.PodsMovedAt }
func surplus(u report.Update) (from, to *report.Seconds) { return u.OldNodesGoneAt, u.SurplusGoneAt }

// updateRows tell of a group's last update, if it had one.
func (p *page) updateRows(name string) {
	updates := switchesAsUpdates(p.runs[0].Groups[name]).Updates
	if len(updates) == 0 {
		return
	}
	p.row(name, "  Release at the end", func(g report.Group) string { return g.Release })
	groups := p.groups(name)
	if updates[len(updates)-1].PodsMovedAt != nil {
		p.timeRow("  Start to every pod moved", groups, moving)
	}
	nodeMinutes := func(g report.Group) string { return fmt.Sprintf("%.0f", g.SurplusNodeMinutes) }
	last, switched := lastSwitch(p.runs[0].Groups[name])
	if switched {
		p.row(name, "  Extra node-minutes", nodeMinutes)
		p.timeRow("  Last switch, start to end", groups, whole)
	} else {
		p.timeRow("  Last old node to no surplus", groups, surplus)
		p.row(name, "  Surplus node-minutes", nodeMinutes)
		p.timeRow("  Last update, start to end", groups, whole)
	}
	for _, profile := range scenario.Profiles {
		if p.runs[0].Profiles[profile] == nil {
			continue
		}
		var there []report.Group
		for _, run := range p.runs {
			there = append(there, switchesAsUpdates(run.Profiles[profile].Groups[name]))
		}
		p.timeRow("    in the profile "+string(profile), there, whole)
	}
	if switched {
		p.besideASwitch(name, last)
	}
	p.sharedBatch(name)
}

// legend says what the columns and the other profiles stand for.
func (p *page) legend() {
	var sentences []string
	if len(p.runs) > 1 {
		sentences = append(sentences, "With plain EKS, someone makes nodetend's EKS calls by hand.")
	}
	for _, profile := range scenario.Profiles {
		if p.runs[0].Profiles[profile] != nil {
			sentences = append(sentences, fmt.Sprintf("The profile %s is fitted to %s.", profile, profile.FittedTo()))
		}
	}
	if len(sentences) > 0 {
		p.paragraph("", strings.Join(sentences, " "), faint)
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
	text := fmt.Sprintf("Both columns use max-unavailable %v, which nodetend set.", used)
	p.paragraph("  ", text, faint)
	if other := p.runs[len(p.runs)-1].OwnBatch; seeded && other != nil {
		took := "has not finished by the end"
		if length, ok := stretch(whole).of(other.Groups[name]); ok {
			took = "takes " + span(length)
		}
		p.paragraph("  ", fmt.Sprintf("At the group's own max-unavailable of %v, plain EKS %s.", own.MaxUnavailable, took), bold)
	}
}

// replacementRows tell of a group's last replacement, if it had one.
func (p *page) replacementRows(name string) {
	if len(switchesAsUpdates(p.runs[0].Groups[name]).Replacements) == 0 {
		return
	}
	row := func(label string, cell func(report.Replacement) string) {
		p.row(name, "  "+label, func(g report.Group) string {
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

// groups has a group as each run left it.
func (p *page) groups(name string) (groups []report.Group) {
	for _, run := range p.runs {
		groups = append(groups, switchesAsUpdates(run.Groups[name]))
	}
	return groups
}

func (p *page) row(name, label string, cell func(report.Group) string) {
	p.line(cells(label, p.groups(name), cell))
}

func cells(label string, groups []report.Group, cell func(report.Group) string) string {
	text := padRight(label, labelWidth)
	for _, g := range groups {
		text += padRight(escape.Text(cell(g))+" ", cellWidth)
	}
	return text
}

// of is the length of the stretch in a group's last update.
func (s stretch) of(g report.Group) (report.Seconds, bool) {
	if len(g.Updates) == 0 {
		return 0, false
	}
	from, to := s(g.Updates[len(g.Updates)-1])
	if from == nil || to == nil {
		return 0, false
	}
	return *to - *from, true
}

// timeRow compares a stretch of each run's last update.
func (p *page) timeRow(label string, groups []report.Group, s stretch) {
	var remark string
	first, _ := s.of(groups[0])
	last, _ := s.of(groups[len(groups)-1])
	if len(groups) > 1 && first > 0 && last > 0 {
		remark = ratio(float64(first), float64(last))
	}
	p.line(cells(label, groups, func(g report.Group) string {
		if d, ok := s.of(g); ok {
			return span(d)
		}
		return "not reached"
	}), remark)
}

// ratio says how one time compares with another. A slight gain gets no remark.
func ratio(this, that float64) string {
	const notable, slight = 1.1, 1.02
	switch {
	case that/this >= notable:
		return good.Render(fmt.Sprintf("%.1fx shorter", that/this))
	case this/that >= notable:
		return bad.Render(fmt.Sprintf("%.1fx longer", this/that))
	case that/this < slight:
		return "no gain"
	default:
		return ""
	}
}
