package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/reshape"
	"github.com/nodetend/nodetend/internal/rules/rollout"
	"github.com/nodetend/nodetend/internal/rules/surplus"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// LargestFleet is the most groups that one stack is sure to sweep every five minutes.
const LargestFleet = 1000

const nameTopic = "name/"

// resume turns to the group that running work is about. If that group is gone, so
// are its nodes and all that we set on them, and the work is dropped.
func (d *decision) resume(groups []group.Live) bool {
	if !d.state.Working() {
		return false
	}
	i := slices.IndexFunc(groups, func(l group.Live) bool { return l.Nodegroup.ARN == d.state.Subject.ARN })
	if i >= 0 && !groups[i].Leaving() && groups[i].ASG.Name != "" {
		d.Group, d.ASG = groups[i].Nodegroup, groups[i].ASG
		named := d.named(groups)
		d.sole = len(named) == 1 && named[0].Nodegroup.ARN == d.Group.ARN
		return true
	}
	if run := d.state.Rollout.Run; run != nil && i >= 0 && groups[i].MissingASG() {
		d.Tell(notice.UpdateFailed, "The update is over, because %s.", groups[i].Trouble())
	} else if run != nil {
		d.Tell(notice.UpdateFailed, "The node group %s was deleted during its update. Nothing is left to clean up.", cmp.Or(d.state.Subject.Name, d.state.Subject.ASG))
	}
	// A size call that was accepted is spent; it must not reach a group made in its place.
	d.state.Edits.Abandon()
	d.state.Rollout, d.state.Surplus, d.state.Removal, d.state.Reshape = rollout.State{}, surplus.State{}, removal.State{}, reshape.State{}
	return false
}

func (d *decision) named(groups []group.Live) []group.Live {
	return slices.DeleteFunc(slices.Clone(groups), func(l group.Live) bool { return l.Nodegroup.SettingsName() != d.Ref.Name })
}

// locate turns to the one group that the name means, or says why there is none.
func (d *decision) locate(groups []group.Live) (turn.Move, bool) {
	defer d.ForgetOthers(nameTopic)
	if why := reshape.CheckSelfManaged(d.Turn, d.named(groups)); why != "" {
		if d.Settings.Unreadable(settings.ASG) == "" {
			d.Reject(nameTopic, settings.Rejection{Parameter: d.Settings.Source(settings.ASG), Why: why})
		}
		return turn.Rest("Nothing is done: %s.", why), false
	}
	var names []string
	for _, live := range d.named(groups) {
		names = append(names, live.Nodegroup.Name)
		d.Group, d.ASG = live.Nodegroup, live.ASG
	}
	d.sole = len(names) == 1
	live := group.Live{Nodegroup: d.Group, ASG: d.ASG}
	if d.sole {
		d.tellTrouble(live)
	}
	switch {
	case len(names) == 0:
		return d.unknown(groups), false
	case len(names) > 1:
		why := fmt.Sprintf("the name means %d node groups: %s", len(names), prose.List(names))
		if d.Settings.Enroll {
			d.TellOnce(nameTopic+"shared", why, d.Notice(notice.EditWaiting, "All work waits, because %s.", why))
		}
		return d.hold(why), false
	case live.MissingASG():
		return d.hold(live.Trouble()), false
	case d.ASG.Name == "":
		return turn.Rest("Nothing is done, because the group is %s and has no Auto Scaling group.", d.Group.Status), false
	}
	d.state.Subject = subjectOf(d.Group)
	return turn.Move{}, true
}

// tellTrouble tells once of each thing that is wrong with the group itself.
func (d *decision) tellTrouble(live group.Live) {
	if live.Trouble() == "" || !d.Settings.Enroll {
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
	d.TellOnce(nameTopic+"health", prose.List(slices.Compact(slices.Sorted(slices.Values(codes)))),
		d.Notice(notice.GroupUnhealthy, "%v needs attention: %s. To put it right, %s.", d.Ref, live.Trouble(), live.Remedy()))
}

// unknown tells of parameters that reach no group, and forgets a group that has neither.
func (d *decision) unknown(groups []group.Live) turn.Move {
	why := fmt.Sprintf("the cluster %s has no node group %s; expected a node group's name, or the value of its %s tag", d.Ref.Cluster, d.Ref.Name, group.NameTag)
	for _, live := range groups {
		if live.Nodegroup.Name == d.Ref.Name {
			why = fmt.Sprintf("the node group %s has the %s tag; expected its settings under %s", d.Ref.Name, group.NameTag, prose.Quote(live.Nodegroup.SettingsName()))
		}
	}
	if len(d.Settings.Own) == 0 {
		d.state = State{Notified: notice.Outbox{Pending: d.Outbox.Pending}}
		return turn.Rest("There is no such group.")
	}
	d.state.Baseline.Channel, d.state.Updates = release.Channel{}, turn.Ledger{}
	// One notice serves for parameters that are written together.
	if wait := d.AwaitQuiet(); wait.Chosen() {
		return wait
	}
	newest := slices.MaxFunc(d.Settings.Own, func(a, b settings.Parameter) int { return a.Modified.Compare(b.Modified) })
	d.Reject(nameTopic, settings.Rejection{Parameter: newest, Why: why})
	return turn.Rest("Nothing is done: %s.", why)
}

func (d *decision) checkFleetSize(size int) {
	const topic = "fleet-size"
	switch {
	case size > LargestFleet:
		d.TellOnce(topic, "", d.Notice(notice.StepFailed,
			"This stack looks after %d groups, and a sweep is sure to reach only %d. Each sweep starts at another group, so none is dropped, but lost events are made up for later. "+
				"Move some clusters to a second stack with its own root.", size, LargestFleet))
	case size > 0:
		d.Outbox.Forget(topic)
	}
}
