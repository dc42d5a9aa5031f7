// Package timeline tells a simulated run to a person: what happened and why,
// a chart of the node count, and how plain EKS compares.
package timeline

import (
	"fmt"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/text/escape"
)

// A page is never narrower or wider than this, whatever the terminal.
const minWidth, maxWidth = 80, 100

var (
	bold  = lipgloss.NewStyle().Bold(true)
	faint = lipgloss.NewStyle().Faint(true)
	ours  = lipgloss.NewStyle().Foreground(lipgloss.Cyan)
	yours = lipgloss.NewStyle().Foreground(lipgloss.Yellow)
	good  = lipgloss.NewStyle().Foreground(lipgloss.Green)
	bad   = lipgloss.NewStyle().Foreground(lipgloss.Red)
)

// Run is the report of one run, and the name that it goes by on the page.
type Run struct {
	Label string
	*report.Report
	// OwnBatch, if set, is the same run with no change to any group's max-unavailable.
	OwnBatch *report.Report
	// Profiles, if set, has the same run in EKS's other profiles.
	Profiles map[scenario.Profile]*report.Report
}

// Render tells the story of the first run, and sets any others beside it. The
// text has ANSI styles, which the caller strips where they are not wanted.
func Render(s *scenario.Scenario, width int, runs ...Run) string {
	return newPage(s, width, runs).render()
}

// Brief is Render without waits, routine steps and the reasons for calls. If any group had an update, it draws only those.
func Brief(s *scenario.Scenario, width int, runs ...Run) string {
	p := newPage(s, width, runs)
	p.brief = true
	return p.render()
}

func newPage(s *scenario.Scenario, width int, runs []Run) *page {
	return &page{scenario: s, runs: runs, width: min(max(width, minWidth), maxWidth)}
}

func (p *page) render() string {
	p.title()
	p.story()
	p.charts()
	p.comparison()
	p.workloadRows()
	p.legend()
	p.verdict()
	return p.String()
}

type page struct {
	strings.Builder
	scenario *scenario.Scenario
	runs     []Run
	width    int
	brief    bool
}

func (p *page) line(parts ...string) {
	p.WriteString(strings.TrimRight(strings.Join(parts, ""), " ") + "\n")
}

// paragraph wraps text, which may be anyone's, in the room to the right of lead.
func (p *page) paragraph(lead, text string, style lipgloss.Style) {
	indent := lipgloss.Width(lead)
	// The second pass breaks only a word that is longer than a line.
	wrapped := lipgloss.Wrap(strings.Join(escape.Wrap(escape.Text(text), p.width-indent), "\n"), p.width-indent, "")
	for line := range strings.SplitSeq(wrapped, "\n") {
		p.line(lead, style.Render(line))
		lead = strings.Repeat(" ", indent)
	}
}

func (p *page) title() {
	if p.scenario.About != "" {
		p.paragraph("", p.scenario.About, bold)
	}
	s, hint := p.scenario, ""
	if p.brief {
		hint = " --verbose adds waits, reasons and routine steps."
	}
	p.paragraph("", fmt.Sprintf("Simulated %s, in the EKS profile %s (%s): %v from %s UTC, seed %d. Sizes are min/desired/max.%s",
		p.runs[0].Label, s.EKS.Profile, s.EKS.Profile.FittedTo(), s.Run, s.Start.Format("Mon 2 Jan 2006 15:04"), p.runs[0].Seed, hint), faint)
}

func (p *page) verdict() {
	p.line()
	failures := p.runs[0].Failures
	switch {
	case len(failures) > 0:
		for _, failure := range failures {
			p.paragraph(bad.Render("FAILED")+"  ", failure, lipgloss.Style{})
		}
	case len(p.scenario.Expect) > 0:
		p.line(good.Render("OK"), "  Every expectation and every invariant held.")
	default:
		p.line(good.Render("OK"), "  Every invariant held.")
	}
}

func (p *page) clock(at report.Seconds) time.Time { return p.scenario.Start.Add(time.Duration(at)) }

// span gives a length of time to the second, or from an hour up to the minute.
func span(d report.Seconds) string {
	unit := time.Second
	if time.Duration(d) >= time.Hour {
		unit = time.Minute
	}
	return scenario.Duration(time.Duration(d).Round(unit)).String()
}

func padRight(text string, width int) string {
	return text + strings.Repeat(" ", max(width-lipgloss.Width(text), 0))
}
