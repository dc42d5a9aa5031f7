// Package status sums a group up for people. The command line shows it, and a site publishes it to the hub.
package status

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/sizing"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/status/phase"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Group is one group's status.
type Group struct {
	Group     group.Ref        `json:"group"`
	State     string           `json:"state"`
	Reason    string           `json:"reason"`
	Nodegroup string           `json:"nodegroup,omitempty"`
	ASG       string           `json:"asg,omitempty"`
	Asked     group.Resize     `json:"asked"`
	Live      *group.Sizes     `json:"live,omitempty"`
	InService int              `json:"inService"`
	Types     []string         `json:"instanceTypes,omitempty"`
	Running   string           `json:"running,omitempty"`
	Available string           `json:"available,omitempty"`
	Change    *Work            `json:"change,omitempty"`
	Outlook   decision.Pending `json:"outlook"`
	Rejected  []string         `json:"rejected,omitempty"`
	Trouble   string           `json:"trouble,omitempty"`
	Issues    []group.Issue    `json:"healthIssues,omitempty"`
	Problem   *notice.Notice   `json:"lastProblem,omitempty"`

	// Standby is the other half of a pair.
	Standby *Standby `json:"standby,omitempty"`

	// ProblemOver is set if nothing is left of that notice's cause.
	ProblemOver bool `json:"lastProblemOver,omitempty"`
	// Conditions has the code of each that stands, whether or not it needs a person.
	Conditions []condition.Code `json:"conditions,omitempty"`
	// Problems are those that do, the gravest first. With one NeedsPerson is set, even while State is a phase.
	Problems    []Problem `json:"problems,omitempty"`
	NeedsPerson bool      `json:"needsPerson"`
	// Skipped are the defaults that can't apply to the group. They need nobody.
	Skipped []Skipped `json:"skipped,omitempty"`
	// Busy is set while work is under way or about to start.
	Busy bool `json:"busy,omitempty"`

	Schedule Schedule `json:"schedule,omitzero"`

	Channel release.Channel `json:"channel,omitzero"`
	// RunningSince is when the group took its release, or was first seen on it.
	RunningSince time.Time `json:"runningSince,omitzero"`
	// OldestNode is when that was launched, if restart or max-age has had nodetend read it.
	OldestNode time.Time `json:"oldestNode,omitzero"`
	// Image is that of the group's launch template, if nodetend has had cause to read it.
	Image string `json:"image,omitempty"`
	// These are about the images in Running, Available and Update.
	RunningImage   OwnImage `json:"runningImage,omitzero"`
	AvailableImage OwnImage `json:"availableImage,omitzero"`
	UpdateImage    OwnImage `json:"updateImage,omitzero"`
	// Update is the change of nodes that has begun, even if it is held. Undoing is set if it is being undone.
	Update  *notice.NodeChange `json:"update,omitempty"`
	Undoing bool               `json:"undoing,omitempty"`
	// Follows is the setting release. Deny has the lists of deny and rollback that reach the group, by parameter.
	Follows string              `json:"follows,omitempty"`
	Deny    map[string][]string `json:"deny,omitempty"`
	// ReportedAt is set if the status comes from the hub.
	ReportedAt time.Time `json:"reportedAt,omitzero"`

	// asAsked is set while Reason says only that there is nothing to do.
	asAsked  bool
	shortage *condition.Condition
}

// Work is a change that is under way.
type Work struct {
	phase.Progress
	Method string    `json:"method,omitempty"`
	From   string    `json:"from,omitempty"`
	To     string    `json:"to,omitempty"`
	Since  time.Time `json:"since,omitzero"`
	Ours   bool      `json:"ours"`
	// WaitsFor names the budgets and pods that hold the work at the moment. Unknown says why the cluster could not be asked.
	WaitsFor []string `json:"waitsFor,omitempty"`
	Unknown  string   `json:"unknown,omitempty"`
}

// Of is a group's status, but for what Explain and Recall add from further reads.
// action is the decision about it, or zero if that was not made.
func Of(s plan.Snapshot, action plan.Action) Group {
	if !action.HasStep() {
		action = plan.Undecided(s)
	}
	g := Group{
		Group: s.Ref, Reason: phrase.Sentence(action.Reason), Outlook: action.Pending, Follows: s.Settings.Release,
		asAsked: action.AsAsked, Asked: sizing.New(&action.State, nil).Asked(s.Settings.Values),
	}
	for _, rejection := range s.Settings.Rejections {
		g.Rejected = append(g.Rejected, rejection.Error())
	}
	for _, p := range slices.Concat(s.Settings.Sources(settings.Deny), s.Settings.Sources(settings.Rollback)) {
		if g.Deny == nil {
			g.Deny = map[string][]string{}
		}
		g.Deny[p.Name], _ = settings.Builds(p.Value)
	}
	live, found := s.Subject()
	if !found {
		g.Stop(condition.NoSuchGroup.With("why", cmp.Or(g.Reason, "There is no such group.")))
		return g
	}
	g.Nodegroup, g.ASG, g.Running = live.Nodegroup.Name, live.ASG.Name, release.Label(live.Nodegroup.Release)
	g.Live, g.InService, g.Channel = &live.ASG.Sizes, live.ASG.InService(), release.ChannelOf(live.Nodegroup)
	if period := s.State.Baseline.Current(); release.Same(period.Release, g.Running) {
		g.RunningSince = period.Since
	}
	if g.Channel.AMIType == release.Custom {
		g.Image, g.RunningImage = s.State.History.Launch.Image, OwnImageOf(live.Nodegroup.Release)
	}
	if op := s.State.Update(); op != nil && !op.Concluded {
		g.Update, g.Undoing, g.UpdateImage = new(op.Fields()), op.Failure != nil, OwnImageOf(op.Change.Release)
	}
	g.Standby, g.Issues = standbyOf(s), live.Nodegroup.Issues
	if live.Trouble() != "" {
		g.Trouble = phrase.Sentence(live.Trouble()) + " " + phrase.Sentence(live.Remedy())
	}
	if live.MissingASG() {
		g.Live = nil
		g.addAll(s, action.Conditions)
		return g
	}
	for _, instance := range live.ASG.Members() {
		g.Types = append(g.Types, instance.Type)
	}
	slices.Sort(g.Types)
	g.Types, g.Change = slices.Compact(g.Types), WorkOf(s, phase.Of(s, live, ""))
	g.State, g.Schedule = g.state(s.Settings, action), scheduleOf(s, action)
	g.Busy = action.Step != machine.Done || live.Nodegroup.Status == group.Updating || len(s.State.Notified.Pending) > 0
	if g.State == Paused && g.asAsked {
		g.Reason, g.asAsked = phrase.Sentence(s.Settings.UpdatesStopped()), false
	}
	// Asking the cluster again is no work.
	if action.Step == machine.Inspect && action.Pending.Why.Is(condition.Undrainable) {
		g.Reason, g.Busy = action.Pending.String(), false
	}
	g.addAll(s, action.Conditions)
	if g.Change != nil {
		g.explainOwnWork(s, action)
	}
	return g
}

// state is that of a group with no problem.
func (g *Group) state(s settings.Settings, action plan.Action) string {
	switch {
	case g.Change != nil:
		return string(g.Change.Phase)
	case !s.Enroll:
		return NotEnrolled
	case s.Paused:
		return Paused
	case action.Step != machine.Done && !action.Step.Waits():
		return Starting
	case s.UpdatesPaused:
		return Paused
	case action.Step.Waits(), action.Pending.Hold != "", action.State.Ledger.Waiting():
		return Waiting
	}
	return Idle
}

// WorkOf is the change that has made this progress, or nil.
func WorkOf(s plan.Snapshot, progress phase.Progress) *Work {
	if progress.Phase == "" {
		return nil
	}
	w := &Work{Progress: progress, Ours: s.State.Working()}
	if op := s.State.Operation; op.ReplacesNodes() {
		w.Method, w.From, w.To, w.Since, w.Ours = string(op.Change.Kind), op.Change.From, op.Change.To, op.Began, op.Ours
	}
	return w
}
