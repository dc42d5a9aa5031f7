package verify

import (
	"context"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/verify/analysis"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// A recorder watches the group during one experiment.
type recorder struct {
	*Run
	analysis.Experiment
	// afterPoll, if set, is called after each poll of a running update.
	afterPoll func(context.Context) error

	began, looked, asked time.Time
	longestGap           time.Duration
	// earlier holds the ids of the updates that are not this experiment's version update.
	earlier map[string]bool
}

// record runs do on a group that is at rest, and adds what EKS, Auto Scaling and nodetend wrote down meanwhile.
func (r *recorder) record(ctx context.Context, do func(context.Context, *recorder) error) error {
	r.began, r.looked, r.earlier = r.acct.Now(), r.acct.Now(), map[string]bool{}
	ids, err := r.acct.EKS.UpdateIDs(ctx, r.ref.Cluster, r.live.Nodegroup.Name)
	if err != nil {
		return err
	}
	for _, id := range ids {
		r.earlier[id] = true
	}
	r.sample()
	outcome := do(ctx, r)
	if _, err := split(outcome); err != nil {
		return err
	}
	if _, err := r.newUpdate(ctx); err != nil {
		return err
	}
	activities, err := r.acct.ASG.History(r.live.ASG.Name).Since(ctx, r.began)
	if err != nil {
		return err
	}
	for _, c := range group.SizeChanges(activities, r.began) {
		r.Activities = append(r.Activities, analysis.Activity{At: c.At, Call: c.Call, From: c.From, To: c.To.Desired})
	}
	r.noteIssues()
	if r.Notices, err = r.newNotices(ctx, r.began); err != nil {
		return err
	}
	return outcome
}

// noteIssues records the health issues of the latest read.
func (r *recorder) noteIssues() {
	for _, issue := range slices.Concat(r.live.Nodegroup.Issues, r.standby.Nodegroup.Issues) {
		if !slices.Contains(r.Issues, issue.String()) {
			r.Issues = append(r.Issues, issue.String())
		}
	}
}

// view reads only the node group and its Auto Scaling group, since it is repeated for hours.
func (r *recorder) view(ctx context.Context) error {
	nodegroup, err := r.acct.EKS.Nodegroup(ctx, r.ref.Cluster, r.live.Nodegroup.Name)
	if err != nil {
		return err
	}
	asg, err := r.acct.ASG.Describe(ctx, r.live.ASG.Name)
	if err != nil {
		return err
	}
	if nodegroup.Name == "" || asg.Name == "" {
		return account.NotFound("%v or its Auto Scaling group has been deleted", r.ref)
	}
	r.live = group.Live{Nodegroup: nodegroup, ASG: asg}
	r.sample()
	return r.tell(ctx)
}

// sample records the latest read.
func (r *recorder) sample() {
	g, asg, now := r.live.Nodegroup, r.live.ASG, r.acct.Now()
	s := analysis.Sample{
		At: now, Since: r.looked, Sizes: asg.Sizes, ConfigDesired: g.LaggingDesired, ConfigMax: g.LaggingMax,
		Status: g.Status, Batch: g.UpdateConfig.Unavailable,
	}
	for _, i := range asg.Instances {
		s.Instances = append(s.Instances, analysis.Instance{ID: i.ID, Lifecycle: i.Lifecycle, Protected: i.Protected})
	}
	r.looked, r.longestGap = now, max(r.longestGap, now.Sub(r.looked))
	r.Add(s)
}

// newUpdate returns a version update that has begun since the last call, if one has. It records the size calls that it passes.
func (r *recorder) newUpdate(ctx context.Context) (found group.Update, err error) {
	ids, err := r.acct.EKS.UpdateIDs(ctx, r.ref.Cluster, r.live.Nodegroup.Name)
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return r.earlier[id] }) {
		u, err := r.acct.EKS.Update(ctx, r.ref.Cluster, r.live.Nodegroup.Name, id)
		if err != nil {
			return found, err
		}
		r.earlier[id] = true
		if u.Version {
			return u, nil
		} else if u.Resize != (group.Resize{}) {
			r.SizeCalls = append(r.SizeCalls, u.Created)
		}
	}
	return found, err
}

// edit writes sizes, and watches until the group is at rest.
func (r *recorder) edit(ctx context.Context, want group.Sizes, values ...value) error {
	if err := r.set(ctx, values...); err != nil {
		return err
	}
	if err := r.settle(ctx, r.sample); err != nil {
		return err
	}
	return r.has(want)
}

// setDesired changes desired behind EKS's back, as an autoscaler does.
func (r *recorder) setDesired(ctx context.Context, n int) error {
	r.say("Calling SetDesiredCapacity for %s.", phrase.Count(n, "node"))
	if err := r.call(ctx, machine.Order{Resize: group.Resize{Desired: &n}}, r.acct.ASG.SetDesired); err != nil {
		return err
	}
	r.ByHand = r.acct.Now()
	return r.view(ctx)
}

// pin has nodetend update the group. The release is written last, so that the update starts with the other values.
func (r *recorder) pin(ctx context.Context, values ...value) error {
	return r.update(ctx, func(to string) error { return r.set(ctx, append(values, value{settings.Release, to})...) })
}

// opposite is whichever of the run's two releases is not the given one.
func (r *Run) opposite(release string) string {
	if release == r.Other {
		return r.Original.Release
	}
	return r.Other
}

// update moves the group to whichever of the two releases it does not run, and watches until it is at rest.
func (r *recorder) update(ctx context.Context, start func(to string) error) error {
	from := r.live.Nodegroup.Release
	to := r.opposite(from)
	r.Update = analysis.Update{Release: to, Older: r.older(to, from)}
	if err := start(to); err != nil {
		return err
	}
	u, err := r.awaitStart(ctx)
	if err != nil {
		return err
	}
	r.Update.Created = u.Created
	running := r.acct.Now()
	err = r.poll(ctx, longestUpdate, "the update to end", func() (bool, error) {
		if err := r.view(ctx); err != nil {
			return false, err
		}
		now, err := r.acct.EKS.Update(ctx, r.ref.Cluster, r.live.Nodegroup.Name, u.ID)
		if err != nil || !now.Running {
			r.Update.Failure = now.Failure
			return true, err
		}
		running = r.acct.Now()
		if r.afterPoll != nil {
			err = r.afterPoll(ctx)
		}
		return false, err
	})
	if err != nil {
		return err
	}
	// EKS gives no time for the end, which lies between the last two looks.
	r.Update.Ended = running.Add(r.acct.Now().Sub(running) / 2)
	if err := r.settle(ctx, r.sample); err != nil || r.Update.Failure == "" {
		return err
	}
	return stepErrorf("the update failed with %s", phrase.Clause(r.Update.Failure))
}

// awaitStart gives up at a notice that the update won't start, or when a gate has held it for long.
func (r *recorder) awaitStart(ctx context.Context) (u group.Update, err error) {
	const patience = 20 * time.Minute
	refusals := []notice.Type{notice.UpdateFailed, notice.UpdateBlocked, notice.SettingRejected, notice.StepFailed}
	err = r.poll(ctx, patience, "the update to start; nodetend plan says what holds an update", func() (bool, error) {
		if err := r.view(ctx); err != nil {
			return false, err
		}
		var err error
		if u, err = r.newUpdate(ctx); err != nil || u.ID != "" {
			return true, err
		}
		notices, err := r.newNotices(ctx, r.began)
		if i := slices.IndexFunc(notices, func(n notice.Notice) bool { return slices.Contains(refusals, n.Type) }); i >= 0 {
			return false, stepErrorf("the update did not start: %s", phrase.Clause(notices[i].Message))
		}
		return false, err
	})
	return u, err
}
