package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

const nameTopic = "name/"

// named are the groups that the name means. A replacement group that is waiting to be deleted does not count.
func (d *decider) named() []group.Live {
	return slices.DeleteFunc(slices.Clone(d.groups), func(l group.Live) bool {
		return l.Nodegroup.SettingsName() != d.in.Ref.Name || d.state.Parked != nil && l.Nodegroup.Name == d.state.Parked.Replacement
	})
}

// locate turns to the one group that the name means, or says why there is none.
func (d *decider) locate() (decision.Result, bool) {
	defer d.in.ForgetOthers(nameTopic)
	named := d.named()
	if why := target.CheckSelfManaged(d.in, named); why != "" {
		if d.in.Settings.Unreadable(settings.ASG) == "" {
			d.in.Reject(nameTopic, settings.Rejection{Parameter: d.in.Settings.Source(settings.ASG), Why: why})
		}
		return decision.Idle("Nothing is done: %s.", why), false
	}
	if len(named) == 0 {
		return d.unknown(), false
	}
	live := named[len(named)-1]
	if d.in = d.in.About(live); len(named) > 1 {
		return d.shared(named), false
	}
	switch tellTrouble(d.in); {
	case live.MissingASG():
		return d.hold(live.Trouble()), false
	case live.ASG.Name == "":
		return decision.Idle("Nothing is done, because the group is %s and has no Auto Scaling group.", live.Nodegroup.Status), false
	case d.state.Working() && live.Nodegroup.ARN != d.state.Subject.ARN:
		return d.hold("the work on " + cmp.Or(d.state.Subject.Name, d.state.Subject.ASG) + ", which had the name before, is not finished"), false
	}
	d.state.Subject = state.SubjectOf(live.Nodegroup)
	return decision.Result{}, true
}

// shared holds the work on a name that means several groups.
func (d *decider) shared(named []group.Live) decision.Result {
	var names []string
	for _, live := range named {
		names = append(names, live.Nodegroup.Name)
	}
	why := fmt.Sprintf("the name means %d node groups: %s", len(names), phrase.List(names))
	if d.in.Settings.Enroll {
		d.in.NotifyOnce(nameTopic+"shared", why, d.in.Notice(notice.EditWaiting, "All work waits, because %s.", why))
	}
	// A tool that replaces a group creates the new one first, and deletes the old one at once.
	if d.in.Settings.Enroll && !slices.ContainsFunc(named, func(l group.Live) bool { return !l.Nodegroup.Status.Idle() }) {
		d.in.Found(decision.NewProblem(decision.Blocked, "All work waits, because %s", why).Run("status %v", d.in.Ref).
			Advise("First delete all but one, or change their tag %s.", group.NameTag))
	}
	return d.hold(why)
}

// tellTrouble tells once of each thing that is wrong with the group itself.
func tellTrouble(in decision.Input) {
	live := in.Live()
	if live.Trouble() == "" || !in.Settings.Enroll {
		return
	}
	// EKS's messages name instances and requests, so only the codes tell one cause from another.
	var codes []string
	for _, issue := range live.Nodegroup.Issues {
		codes = append(codes, issue.Code)
	}
	if live.MissingASG() {
		codes = []string{"missing"}
	}
	in.NotifyOnce(nameTopic+"health", phrase.List(slices.Compact(slices.Sorted(slices.Values(codes)))),
		in.Notice(notice.GroupUnhealthy, "%v needs attention: %s. To put it right, %s.", in.Ref, live.Trouble(), live.Remedy()))
}

// unknown tells of parameters that reach no group, and forgets a group that has neither.
func (d *decider) unknown() decision.Result {
	const topic = nameTopic + "unknown"
	in, own := d.in, d.in.Settings.Own
	if len(own) == 0 {
		if !d.state.Working() {
			d.state = state.State{Notified: notice.Outbox{Pending: d.state.Notified.Pending, Undelivered: d.state.Notified.Undelivered}}
		}
		return decision.Idle("There is no such group.")
	}
	d.state.Baseline.Channel, d.state.Updates = release.Channel{}, state.SeenUpdates{}
	// One notice serves for all the parameters, and for any that are written later.
	if wait := in.AwaitQuiet(); wait.HasStep() {
		in.Keep(topic)
		return wait
	}
	why := fmt.Sprintf("the cluster %s has no node group %s; expected a node group's name, or the value of its %s tag",
		in.Ref.Cluster, in.Ref.Name, group.NameTag)
	if tagged := d.find(func(l group.Live) bool { return l.Nodegroup.Name == in.Ref.Name }).Nodegroup; tagged.Name != "" {
		why = fmt.Sprintf("the node group %s has the %s tag; expected its settings under %s",
			in.Ref.Name, group.NameTag, phrase.Quote(tagged.SettingsName()))
	}
	newest := slices.MaxFunc(own, func(a, b settings.Parameter) int { return a.Modified.Compare(b.Modified) })
	in.NotifyOnce(topic, why, in.Notice(notice.SettingRejected, "%v.", settings.Rejection{Parameter: newest, Why: why}))
	return decision.Idle("Nothing is done: %s.", why)
}
