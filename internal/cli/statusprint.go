package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/status/phase"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// title names an update. It is empty for other work.
func title(c *status.Work) string {
	if c == nil || c.To == "" {
		return ""
	}
	text := fmt.Sprintf("%s to %s (%s", cmp.Or(c.From, "its present nodes"), c.To, c.Method)
	if !c.Ours {
		text += ", started by someone else"
	}
	return text + ")"
}

func replaced(p phase.Progress) string {
	if p.Total == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %s replaced", p.Replaced, phrase.Count(p.Total, "node"))
}

func stateTone(s status.Group) terminal.Tone {
	if s.NeedsPerson {
		return terminal.Bad
	}
	switch s.State {
	case status.Idle:
		return terminal.Good
	case status.Waiting, status.Paused:
		return terminal.Warning
	case string(phase.Rollback), string(phase.Undoing):
		return terminal.Bad
	case status.NotEnrolled:
		return terminal.Quiet
	}
	return terminal.Busy
}

func asked(s status.Group) string {
	sizes := []string{none, none, none}
	for i, size := range []*int{s.Asked.Min, s.Asked.Desired, s.Asked.Max} {
		if size != nil {
			sizes[i] = strconv.Itoa(*size)
		}
	}
	return strings.Join(sizes, "/")
}

// detailFields tell of problems, work and holds.
func detailFields(s status.Group, now time.Time) (f fields) {
	for _, p := range s.Problems {
		if s.Problem != nil && hasCode(*s.Problem, detailIn[p.Code]...) {
			p.Detail = "" // The last problem has it, below.
		}
		f = append(f, problemFields(p)...)
	}
	quiet := s.State == status.Idle || s.State == status.NotEnrolled
	lostASG := s.State == status.Degraded && s.Live == nil
	if !quiet && !lostASG && !repeatsProblem(s, s.Reason) {
		f.add("Now", terminal.Normal, s.Reason)
	}
	f.add("Update", terminal.Normal, updateText(s, now))
	f = append(f, holdFields(s.Change)...)
	// The reason of a decision that does nothing ends with what holds the next change.
	resting := !s.Busy && s.State != status.Stale
	if next := s.Outlook.String(); !resting && next != s.Reason && !repeatsProblem(s, next) {
		f.add("Next", terminal.Normal, next)
	}
	f = append(f, skippedFields(s.Skipped)...)
	for _, p := range s.Schedule.InForce {
		f.add("In force", terminal.Normal, fmt.Sprintf("%s=%s, until %s", p.Setting, p.Entry, phrase.Clock(p.Until)))
	}
	if next := s.Schedule.Next; next != nil {
		f.add("Next sizes", terminal.Normal, changeText(*next))
	}
	return append(f, lastProblemFields(s, now)...)
}

func skippedFields(list []status.Skipped) (f fields) {
	for _, skipped := range list {
		f.add("Skipped", terminal.Quiet, skipped.Message)
	}
	return f
}

// detailIn has, for a problem, the notices that give its detail too.
var detailIn = map[condition.Code][]*condition.Entry{
	condition.TriesFailed.Code:        {condition.TryFailed, condition.LastTryFailed},
	condition.OthersUpdateFailed.Code: {condition.UpdateFailed},
	condition.CutGivenUp.Code:         {condition.CutAbandoned, condition.CutPartlyMade},
	condition.EditRefused.Code:        {condition.EditRefused},
}

// repeatsProblem reports whether one of the group's problems prints this very line.
func repeatsProblem(s status.Group, line string) bool {
	line = phrase.Sentence(line)
	return slices.ContainsFunc(s.Problems, func(p status.Problem) bool {
		return line == phrase.Sentence(p.Cause) || line == phrase.Sentence(p.Detail)
	})
}

func updateText(s status.Group, now time.Time) string {
	update := title(s.Change)
	if update == "" {
		return ""
	}
	var progress []string
	if s.State != string(s.Change.Phase) {
		progress = append(progress, string(s.Change.Phase))
	}
	if s.Change.Total > 0 {
		progress = append(progress, replaced(s.Change.Progress))
	}
	text := fmt.Sprintf("%s, %s so far", update, age(now, s.Change.Since))
	if len(progress) > 0 {
		text += "; " + strings.Join(progress, ", ")
	}
	return text
}

// lastProblemFields leave out a notice if a problem that stands says all that it did.
func lastProblemFields(s status.Group, now time.Time) (f fields) {
	n := s.Problem
	switch {
	case n == nil:
	case n.Type == notice.GroupUnhealthy && s.Trouble != "":
	case n.Type == notice.SettingRejected && slices.Contains(s.Conditions, condition.Code(n.Code)):
	case s.ProblemOver:
		f.add("Last problem", terminal.Quiet, "now over: "+age(now, n.Time)+" ago, "+noticeText(*n))
	default:
		f.add("Last problem", terminal.Warning, age(now, n.Time)+" ago, "+noticeText(*n))
	}
	return f
}

func problemFields(p status.Problem) (f fields) {
	f.add(phrase.Capital(string(p.State)), terminal.Bad, phrase.Sentences(p.Cause, p.Detail))
	f.add("Do", terminal.Normal, p.Advice)
	f.add("Run", terminal.Strong, p.Command)
	f.add("Code", terminal.Quiet, string(p.Code))
	return f
}

// holdFields tell what running work waits for, short of being stuck.
func holdFields(c *status.Work) (f fields) {
	if c != nil {
		f.add("Waits for", terminal.Warning, phrase.Clauses(c.WaitsFor))
		f.add("Unknown", terminal.Warning, c.Unknown)
	}
	return f
}

func standbyFields(half *status.Standby) (f fields) {
	if half == nil {
		return nil
	}
	label := "Standby"
	if half.TakingOver {
		label = "Switching to"
	}
	nodes := phrase.Count(half.Nodes, "node")
	f.add(label, terminal.Normal, fmt.Sprintf("%s, %s, on %s, with %s", half.Nodegroup, half.Status, half.Release, nodes))
	f.add("Kept for", terminal.Warning, half.Kept)
	return f
}

func (a *app) printStatus(s status.Group, now time.Time) {
	a.out.Table(terminal.Row{terminal.Strong.Text(s.Group.String()), stateTone(s).Text(s.State)})
	var f fields
	if s.Nodegroup != s.Group.Name || s.Standby != nil {
		f.add("Node group", terminal.Normal, s.Nodegroup)
	}
	f = append(f, standbyFields(s.Standby)...)
	f.add("Asked", terminal.Normal, asked(s))
	if s.Live != nil {
		f.add("Live", terminal.Normal, fmt.Sprintf("%v, with %s in service", s.Live, phrase.Count(s.InService, "node")))
	}
	f.add("Types", terminal.Normal, phrase.List(s.Types))
	if s.Running != "" {
		f.add("Running", terminal.Normal, fmt.Sprintf("%s (%s)", withBuild(s.Running, s.RunningImage), channelText(s.Channel)))
	}
	f.add("Available", terminal.Normal, withBuild(s.Available, s.AvailableImage))
	a.out.Table(append(f, detailFields(s, now)...)...)
}

func (a *app) printStatuses(statuses []status.Group, now time.Time) {
	if len(statuses) == 0 {
		a.out.Say(terminal.Normal, "No group is enrolled. nodetend status CLUSTER lists a cluster's groups, "+
			"and nodetend set CLUSTER/GROUP %s=on enrolls one.", settings.Enroll)
		return
	}
	rows := []terminal.Row{terminal.Header("GROUP", "ASKED", "LIVE", "NODES", "RUNNING", "AVAILABLE", "STATE")}
	for _, s := range statuses {
		live, nodes, available := none, none, terminal.Normal.Text(cmp.Or(s.Available, none))
		if s.Live != nil {
			live, nodes = s.Live.String(), strconv.Itoa(s.InService)
		}
		if s.Available != "" && s.Available == s.Running {
			available = terminal.Quiet.Text("same")
		}
		rows = append(rows, terminal.Row{
			terminal.Strong.Text(s.Group.String()), terminal.Normal.Text(asked(s)), terminal.Normal.Text(live), terminal.Normal.Text(nodes),
			terminal.Normal.Text(cmp.Or(s.Running, none)), available, stateTone(s).Text(s.State),
		})
	}
	a.out.Table(rows...)
	for _, s := range statuses {
		if lines := detailFields(s, now); len(lines) > 0 {
			a.out.Blank()
			a.out.Say(terminal.Strong, "%v", s.Group)
			a.out.Table(lines...)
		}
	}
}
