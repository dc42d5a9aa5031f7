package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/pair"
	"github.com/nodetend/nodetend/internal/plan/review"
	"github.com/nodetend/nodetend/internal/plan/rollout/target"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

func withName(groups []group.Live, ref group.Ref) []group.Live {
	return slices.DeleteFunc(slices.Clone(groups), func(l group.Live) bool { return l.Nodegroup.SettingsName() != ref.Name })
}

func (d *decider) halves() (_ pair.Halves, paired bool) {
	return pair.Split(withName(d.groups, d.in.Ref), d.in.Settings, &d.state)
}

// named are the groups that the name means. A standby does not count, nor does a replacement group that is waiting to be deleted.
func (d *decider) named() []group.Live {
	if halves, paired := d.halves(); paired {
		return []group.Live{halves.InUse}
	}
	return slices.DeleteFunc(withName(d.groups, d.in.Ref), func(l group.Live) bool {
		return d.state.Parked != nil && l.Nodegroup.Name == d.state.Parked.Replacement
	})
}

// locate turns to the one group that the name means, or says why there is none.
func (d *decider) locate() (decision.Result, bool) {
	d.in.Checked(condition.NameArea)
	named := d.named()
	if why := target.CheckSelfManaged(d.in, named); why != "" {
		if d.in.Settings.Unreadable(settings.ASG) == "" {
			d.in.Reject(condition.NameArea, settings.Rejection{Parameter: d.in.Settings.Source(settings.ASG), Why: why})
		}
		return decision.Idle("Nothing is done: %s.", why), false
	}
	if len(named) == 0 {
		return d.unknown(), false
	}
	live := named[len(named)-1]
	halves, _ := d.halves()
	d.in = d.in.About(live)
	d.in.Standby = halves.Standby
	if len(named) > 1 {
		return d.shared(named), false
	}
	if d.in.Settings.Enroll {
		d.in.Tell(review.Unhealthy(live))
	}
	switch {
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
	shared := condition.NameShared.With("count", len(names), "names", names, "tag", group.NameTag)
	if d.in.Settings.Enroll {
		d.in.Tell(shared)
	}
	// A tool that replaces a group creates the new one first, and deletes the old one at once.
	if d.in.Settings.Enroll && !slices.ContainsFunc(named, func(l group.Live) bool { return !l.Nodegroup.Status.Idle() }) {
		d.in.Show(shared)
	}
	return d.hold(fmt.Sprintf("the name means %d node groups: %s", len(names), phrase.List(names)))
}

// unknown tells of parameters that reach no group, and forgets a group that has neither.
func (d *decider) unknown() decision.Result {
	in, own := d.in, d.in.Settings.Own
	if len(own) == 0 {
		if !d.state.Working() && d.state.Standby.Name == "" {
			d.state = state.State{Notified: notice.Outbox{Pending: d.state.Notified.Pending, Undelivered: d.state.Notified.Undelivered}}
		}
		return decision.Idle("There is no such group.")
	}
	d.state.Baseline.Channel, d.state.Updates = release.Channel{}, state.SeenUpdates{}
	// One notice serves for all the parameters, and for any that are written later.
	if wait := in.AwaitQuiet(); wait.HasStep() {
		in.UnsureOf(condition.ParametersWithoutGroup)
		return wait
	}
	why := fmt.Sprintf("the cluster %s has no node group %s; expected a node group's name, or the value of its %s tag",
		in.Ref.Cluster, in.Ref.Name, group.NameTag)
	if tagged := d.find(func(l group.Live) bool { return l.Nodegroup.Name == in.Ref.Name }).Nodegroup; tagged.Name != "" {
		why = fmt.Sprintf("the node group %s has the %s tag; expected its settings under %s",
			in.Ref.Name, group.NameTag, phrase.Quote(tagged.SettingsName()))
	}
	newest := slices.MaxFunc(own, func(a, b settings.Parameter) int { return a.Modified.Compare(b.Modified) })
	in.Tell(condition.ParametersWithoutGroup.With("rejection", settings.Rejection{Parameter: newest, Why: why}, "why", why,
		"parameter", newest.Name))
	return decision.Idle("Nothing is done: %s.", why)
}
