package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/cli/terminal"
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

// news are the fields that tell of problems, work and holds.
func news(s status.Group, now time.Time) (f fields) {
	var last, said string
	// The problem that stands says all that this notice did.
	if s.Problem != nil && s.Problem.Type == notice.GroupUnhealthy && s.Trouble != "" {
		s.Problem = nil
	} else if s.Problem != nil {
		last = s.Problem.Message
	}
	for _, p := range s.Problems {
		if said += p.Cause + p.Detail; strings.Contains(last, phrase.Clause(p.Detail)) {
			p.Detail = "" // The last problem has it, below.
		}
		f = append(f, problemFields(p)...)
	}
	if s.State != status.Idle && s.State != status.NotEnrolled && (s.State != status.Degraded || s.Live != nil) &&
		!strings.Contains(said+s.Trouble, s.Reason) {
		f.add("Now", terminal.Normal, s.Reason)
	}
	if update := title(s.Change); update != "" {
		progress := replaced(s.Change.Progress)
		if s.State != string(s.Change.Phase) {
			progress = strings.TrimSuffix(fmt.Sprintf("%s, %s", s.Change.Phase, progress), ", ")
		}
		f.add("Update", terminal.Normal, strings.TrimSuffix(fmt.Sprintf("%s, %s so far; %s", update, age(now, s.Change.Since), progress), "; "))
	}
	f = append(f, holdFields(s.Change)...)
	f.add("Next", terminal.Normal, outlookBeside(said+s.Reason, s.Outlook))
	for _, p := range s.Schedule.InForce {
		f.add("In force", terminal.Normal, fmt.Sprintf("%s=%s, until %s", p.Setting, p.Entry, phrase.Clock(p.Until)))
	}
	if next := s.Schedule.Next; next != nil {
		f.add("Next sizes", terminal.Normal, changeText(*next))
	}
	switch p := s.Problem; {
	case p == nil || p.Type == notice.SettingRejected && strings.Contains(said, last):
	case s.ProblemOver:
		f.add("Last problem", terminal.Quiet, "now over: "+age(now, p.Time)+" ago, "+noticeText(*p))
	default:
		f.add("Last problem", terminal.Warning, age(now, p.Time)+" ago, "+noticeText(*p))
	}
	return f
}

func problemFields(p status.Problem) (f fields) {
	f.add(phrase.Capital(string(p.State)), terminal.Bad, phrase.Sentences(p.Cause, p.Detail))
	f.add("Do", terminal.Normal, p.Advice)
	f.add("Run", terminal.Strong, p.Command)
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

func (a *app) printStatus(s status.Group, now time.Time) {
	a.out.Table(terminal.Row{terminal.Strong.Text(s.Group.String()), stateTone(s).Text(s.State)})
	var f fields
	if s.Nodegroup != s.Group.Name {
		f.add("Node group", terminal.Normal, s.Nodegroup)
	}
	f.add("Asked", terminal.Normal, asked(s))
	if s.Live != nil {
		f.add("Live", terminal.Normal, fmt.Sprintf("%v, with %s in service", s.Live, phrase.Count(s.InService, "node")))
	}
	f.add("Types", terminal.Normal, phrase.List(s.Types))
	if s.Running != "" {
		f.add("Running", terminal.Normal, fmt.Sprintf("%s (%s, Kubernetes %s)", s.Running, s.Channel.AMIType, s.Channel.Kubernetes))
	}
	f.add("Available", terminal.Normal, s.Available)
	a.out.Table(append(f, news(s, now)...)...)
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
		if lines := news(s, now); len(lines) > 0 {
			a.out.Blank()
			a.out.Say(terminal.Strong, "%v", s.Group)
			a.out.Table(lines...)
		}
	}
}
