package timeline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// switchesAsUpdates files a group's switches to another release among its updates, so that they stand beside plain EKS's.
func switchesAsUpdates(g report.Group) report.Group {
	replacements := g.Replacements
	g.Updates, g.Replacements = slices.Clone(g.Updates), nil
	for _, r := range replacements {
		if !r.ChangesRelease() {
			g.Replacements = append(g.Replacements, r)
			continue
		}
		g.SurplusNodeMinutes += r.ExtraNodeMinutes
		g.Updates = append(g.Updates, report.Update{
			Release: r.Release, Status: r.Status, StartedAt: r.StartedAt, PodsMovedAt: r.PodsMovedAt,
			OldNodesGoneAt: r.OldNodesGoneAt, SurplusGoneAt: r.EndedAt, EndedAt: r.EndedAt,
		})
	}
	slices.SortStableFunc(g.Updates, func(a, b report.Update) int { return cmp.Compare(a.StartedAt, b.StartedAt) })
	return g
}

// lastSwitch returns a group's last switch to another release, unless an update came after it.
func lastSwitch(g report.Group) (report.Replacement, bool) {
	for _, r := range slices.Backward(g.Replacements) {
		if r.ChangesRelease() {
			return r, !slices.ContainsFunc(g.Updates, func(u report.Update) bool { return u.StartedAt > r.StartedAt })
		}
	}
	return report.Replacement{}, false
}

// besideASwitch says what the columns leave out: plain EKS's batch, and the time that the standby took first.
func (p *page) besideASwitch(name string, r report.Replacement) {
	var text string
	if len(p.runs) > 1 {
		text = fmt.Sprintf("Plain EKS updates in place, at max-unavailable %v. ", p.runs[len(p.runs)-1].Groups[name].MaxUnavailable)
	}
	if r.StandbyUpdate > 0 {
		text += "The empty standby's own update came first, and took " + span(r.StandbyUpdate) + p.standbyElsewhere(name) + "."
	}
	if text != "" {
		p.paragraph("  ", text, faint)
	}
}

// standbyElsewhere gives the time of that update in the other profiles, where it can be many times longer.
func (p *page) standbyElsewhere(name string) (text string) {
	for _, profile := range scenario.Profiles {
		there := p.runs[0].Profiles[profile]
		if there == nil {
			continue
		}
		if r, switched := lastSwitch(there.Groups[name]); switched {
			text += fmt.Sprintf(", or %s in %s", span(r.StandbyUpdate), profile)
		}
	}
	return text
}

func standbySize(g report.Group) string {
	switch {
	case g.Standby == nil:
		return "none"
	case g.Standby.Deleted:
		return "deleted"
	}
	return g.Standby.Size
}
