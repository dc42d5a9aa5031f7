package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/cli/verify/analysis"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// prepare notes how the group is, once nothing stands in the way of a new run.
func (r *Run) prepare(ctx context.Context, view *observe.View, s plan.Snapshot, other string) error {
	g := r.live.Nodegroup
	fleet, err := view.Fleet(ctx)
	if err != nil {
		return err
	}
	follower, err := r.follower(ctx)
	if err != nil {
		return err
	}
	if why := cmp.Or(r.pairObstacle(s), obstacle(s, r.live, follower)); why != "" {
		return fmt.Errorf("verify can't run on %v: %s", r.ref, why)
	}
	if other, err = r.otherRelease(ctx, fleet.History(release.ChannelOf(g)), other); err != nil {
		return err
	}
	for _, name := range []string{g.Release, other} {
		if s.Settings.Denies(name) {
			return fmt.Errorf("verify can't run on %v: it moves the group to %s, which is denied", r.ref, name)
		} else if !s.Settings.Approves(name) {
			return fmt.Errorf("verify can't run on %v: it moves the group to %s, which needs approval", r.ref, name)
		}
	}
	r.Progress = Progress{
		Format: format, Began: r.acct.Now(), Other: other,
		Original: Original{
			ARN: g.ARN, Sizes: r.live.ASG.Sizes, Release: g.Release, UpdateConfig: g.UpdateConfig,
			Parameters: r.own(), ShrinkDisabled: fleet.ShrinkDisabled != nil,
			Standby: Standby{ARN: r.standby.Nodegroup.ARN, Release: r.standby.Nodegroup.Release},
		},
		Timeline: analysis.Timeline{
			Pair: r.hasStandby(), Zones: r.live.ASG.Zones, OwnTemplate: g.Template.ID != "", EC2Rights: r.acct.Rights != group.Rights{},
		},
	}
	return nil
}

// obstacle says what would hold the experiments, or keep the group from being put back. It is "" if nothing would.
func obstacle(s plan.Snapshot, live group.Live, follower string) string {
	g, pin, enrolled := live.Nodegroup, s.Settings.Release, s.Settings
	enrolled.Enroll = true // The run enrolls the group for as long as it lasts.
	switch {
	case len(s.Groups) > 1 && s.Settings.Strategy != settings.StrategyPair:
		return "the name means more than one node group"
	case release.ChannelOf(g).Parameter() == "":
		return fmt.Sprintf("AWS publishes no releases for its AMI type, %s", g.AMIType)
	case g.CapacityBlock:
		return "EKS updates a Capacity Block group only while it is empty"
	case live.Trouble() != "":
		return live.Trouble()
	case g.Status != group.Active || s.State.Working() || !steady(live.ASG):
		return "it is being changed; try again when nodetend status shows it idle, with all its nodes"
	case len(live.ASG.Suspended) > 0:
		return "its Auto Scaling group has suspended processes; resume them"
	case live.ASG.ProtectsNew || slices.ContainsFunc(live.ASG.Instances, func(i group.Instance) bool { return i.Protected }):
		return "its instances are protected from scale-in; remove the protection"
	case len(s.Settings.Rejections) > 0:
		return phrase.Clause(s.Settings.Rejections[0].Error())
	case enrolled.UpdatesStopped() != "":
		return enrolled.UpdatesStopped()
	case s.Settings.DryRun:
		return "dry-run is on"
	case s.Settings.Freezes.Cover(s.Now):
		return "a freeze is on"
	case s.State.EndsAnEntry() || s.Settings.NextBoundary(s.Now).After(s.Now):
		return "a schedule would change its sizes meanwhile; set its schedule to none"
	// Writing such a pin again at the end would count as a new request.
	case s.Settings.Owns(settings.Release) && pin != settings.ReleaseOff && pin != settings.ReleaseLatest && pin != g.Release:
		return fmt.Sprintf("it is pinned to %s and runs %s; unset release, or let that update run", pin, g.Release)
	case follower != "":
		return fmt.Sprintf("%s names it, so its updates would count as a stage of a rollout", follower)
	}
	return ""
}

// follower names an after parameter that lists the group, or is "".
func (r *Run) follower(ctx context.Context) (string, error) {
	parameters, err := r.acct.Params.Under(ctx, r.acct.Root)
	for _, p := range parameters {
		owner := settings.Owner(r.acct.Root, p.Name)
		leaders := settings.Resolve(r.acct.Root, owner, []settings.Parameter{p}).AtSite(r.acct.Site).After
		if slices.ContainsFunc(leaders, func(leader group.Ref) bool { return leader.Covers(r.ref) }) {
			return p.Name, nil
		}
	}
	return "", err
}

// otherRelease checks the release that was asked for, or else picks the recommended one or the newest other that nodetend has seen.
func (r *Run) otherRelease(ctx context.Context, seen release.History, asked string) (string, error) {
	running, family := r.live.Nodegroup.Release, seen.Channel.Family()
	if asked != "" {
		if asked == running || !family.Spells(asked) || !family.Serves(asked, seen.Channel.Kubernetes) {
			return "", fmt.Errorf("--release is %s: expected a release of %s for Kubernetes %s, other than %s, which the group runs",
				asked, family, seen.Channel.Kubernetes, running)
		}
		return asked, nil
	}
	recommended, err := r.acct.Recommended(ctx, seen.Channel)
	if err != nil {
		return "", err
	}
	for _, candidate := range append([]release.Release{recommended}, seen.Releases...) {
		if candidate.Name != "" && candidate.Name != running && !candidate.Withdrawn {
			return candidate.Name, nil
		}
	}
	return "", fmt.Errorf("%v runs %s and nodetend knows no other release; name an earlier one with --release", r.ref, running)
}

// own returns the values of the group's own parameters, as last read.
func (r *Run) own() map[settings.Name]string {
	values := map[settings.Name]string{}
	for _, p := range r.settings.Own {
		values[p.Setting()] = p.Value
	}
	return values
}

// Preview says in sentences what a new run will do and roughly what it costs.
func (r *Run) Preview() []string {
	if r.Timeline.Pair {
		return r.previewPair()
	}
	// The updates of the simulator's fastest and slowest profiles add up to about these many hours, at this many nodes on average.
	const fewestHours, mostHours, meanNodes, dollarsAnHour = 2, 6, 5, 0.10
	peak := severalNodes.Desired + max(2*r.Timeline.Zones, severalNodes.Desired)
	sentences := []string{
		fmt.Sprintf("This scales %v between 1 and %d nodes, and replaces all its nodes up to seven times, moving between %s and %s. "+
			"Its pods are evicted again and again, and its scale-ins ignore disruption budgets.",
			r.ref, severalNodes.Desired+1, r.Original.Release, r.Other),
		fmt.Sprintf("Expect %d to %d hours, at most %d nodes at once, and %d to %d node-hours: $%.2f to $%.2f at $%.2f a node-hour.",
			fewestHours, mostHours, max(peak, r.Original.Sizes.Desired), fewestHours*meanNodes, mostHours*meanNodes,
			fewestHours*meanNodes*dollarsAnHour, mostHours*meanNodes*dollarsAnHour, dollarsAnHour),
		fmt.Sprintf("It ends by putting back the sizes %v, the release, the update settings and the group's parameters. "+
			"Keep Terraform and autoscalers off the group until then.", r.Original.Sizes),
		"If EKS moves the sizes after the shrink, nodetend switches the shrink off for every group until that experiment has ended.",
	}
	if r.older(r.Original.Release, r.Other) {
		sentences = append(sentences, fmt.Sprintf("If EKS refuses to go back to an older release, the group stays on %s.", r.Other))
	}
	return sentences
}

func (r *Run) older(a, b string) bool {
	return release.ChannelOf(r.live.Nodegroup).Family().Compare(a, b) < 0
}
