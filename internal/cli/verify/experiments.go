package verify

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/cli/verify/analysis"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

var (
	// oneNode is smaller than any surge, so it has a surplus however EKS ends old nodes. Its max has room to fall.
	oneNode = group.Sizes{Min: 1, Desired: 1, Max: 3}
	// severalNodes outnumber a surge of one for each of three zones, which shows whether EKS raises desired again.
	severalNodes = group.Sizes{Min: 4, Desired: 4, Max: 6}
)

type experiment struct {
	name  analysis.Name
	title string
	// sizes are the group's before the experiment. A pair keeps its own.
	sizes group.Sizes
	// skip gives a reason not to run, or "".
	skip func(*Run) string
	do   func(context.Context, *recorder) error
}

var groupExperiments = []experiment{
	{analysis.OneNode, "update one node as someone else would, with no shrink", oneNode, (*Run).updatesStopped, updateOneNode},
	{analysis.Shrink, "update one node, and have the surplus go at once", oneNode, skipShrink, updateWithShrink},
	{analysis.PacedShrink, "update one node, and have the surplus go in batches", oneNode, skipShrink, updateWithPacedShrink},
	{analysis.PartialShrink, "update one node, and shrink it only in part", oneNode, skipPartialShrink, updateWithPartialShrink},
	{analysis.RaiseMin, "raise min above the present max", oneNode, nil, raiseMin},
	{analysis.StaleDesired, "edit max just after a change of desired", severalNodes, nil, editWhileStale},
	{analysis.ConfigLag, "time how long scalingConfig takes to follow", group.Sizes{Min: 4, Desired: 5, Max: 7}, nil, timeConfigLag},
	{analysis.MaxBelowBatch, "lower max below maxUnavailable", group.Sizes{Min: 4, Desired: 4, Max: 7}, nil, lowerMaxBelowBatch},
	{analysis.OneAtATime, "update four nodes one at a time", severalNodes, (*Run).updatesStopped, updateOneAtATime},
	{analysis.FastPace, "update four nodes with pace=fast", severalNodes, (*Run).updatesStopped, updateFast},
}

// updatesStopped keeps the run from repeating an update that failed or was refused.
func (r *Run) updatesStopped() string {
	for _, e := range r.Timeline.Experiments {
		u := e.Update
		succeeded := !u.Ended.IsZero() && u.Failure == ""
		if u.Release != "" && !succeeded {
			return "the update of the " + string(e.Name) + " experiment did not succeed"
		}
	}
	return ""
}

func skipShrink(r *Run) string {
	if r.Original.ShrinkDisabled {
		return "the shrink is switched off for the fleet; run nodetend unblock --shrink first"
	}
	return r.updatesStopped()
}

func skipPartialShrink(r *Run) string {
	return cmp.Or(r.updatesStopped(), analysis.SkipPartialShrink(r.Timeline))
}

// runExperiment runs an experiment, and once more if the polls were too far apart, as when a laptop sleeps.
func (r *Run) runExperiment(ctx context.Context, x experiment) (analysis.Experiment, error) {
	if x.skip != nil {
		if why := x.skip(r); why != "" {
			return analysis.Experiment{Name: x.name, Problem: why, Skipped: true}, nil
		}
	}
	for again := true; ; again = false {
		rec := &recorder{Run: r, Experiment: analysis.Experiment{Name: x.name}}
		problem, err := split(r.reset(ctx, x.sizes))
		if err == nil && problem == "" {
			problem, err = split(rec.record(ctx, x.do))
		}
		if err == nil {
			err = r.enableShrink(ctx)
		}
		rec.Problem = problem
		if err != nil || problem != "" || rec.longestGap <= analysis.LongestGap {
			return rec.Experiment, err
		}
		rec.Problem = "the group was not looked at for " + phrase.Span(rec.longestGap)
		if !again {
			return rec.Experiment, nil
		}
		r.say("Repeating the experiment, because %s.", rec.Problem)
	}
}

// reset brings the group to where every experiment starts, whatever an earlier or interrupted one left.
func (r *Run) reset(ctx context.Context, sizes group.Sizes) error {
	if err := r.takeOver(ctx); err != nil || r.Timeline.Pair {
		return err
	}
	if err := r.enableShrink(ctx); err != nil {
		return err
	}
	if err := r.configure(ctx, group.UpdateConfig{Unavailable: group.Unavailable{Nodes: 1}}); err != nil {
		return err
	}
	return r.resize(ctx, sizes)
}

// takeOver withdraws any update that has yet to start, lifts the gates that a group can lift, and waits for rest.
func (r *Run) takeOver(ctx context.Context) error {
	if _, _, err := r.snapshot(ctx); err != nil {
		return err
	}
	values := []value{{settings.Release, settings.ReleaseOff}, {settings.Shrink, settings.ShrinkOff}}
	neutral := []value{
		{settings.Enroll, "on"}, {settings.Drift, "report"}, {settings.Kubernetes, "off"}, {settings.MaxAge, "off"},
		{settings.MinAge, "0"}, {settings.Window, "always"}, {settings.After, "none"}, {settings.Alarms, "none"},
	}
	// A pair is measured at its own pace.
	if !r.Timeline.Pair {
		neutral = append(neutral, value{settings.Drain, "off"}, value{settings.Strategy, settings.StrategyDefault},
			value{settings.Pace, settings.PaceGroup}, value{settings.MaxUnavailable, "1"})
	}
	for _, v := range neutral {
		// These are the defaults or have their effect, so they are written only over another value.
		if r.settings.Source(v.name).Name != "" {
			values = append(values, v)
		}
	}
	if err := r.set(ctx, values...); err != nil {
		return err
	}
	return r.settle(ctx, nil)
}

func updateOneNode(ctx context.Context, r *recorder) error {
	r.afterPoll = r.readAnnotation
	return r.update(ctx, func(to string) error {
		r.say("Calling UpdateNodegroupVersion for %s.", to)
		return r.callEKS(ctx, machine.Order{Release: to, Kubernetes: r.live.Nodegroup.Kubernetes}, r.acct.EKS.Upgrade)
	})
}

// readAnnotation asks the cluster about the new nodes, until it has an answer. They join some time after they are in service.
func (r *recorder) readAnnotation(ctx context.Context) error {
	const askEvery = 30 * time.Second
	fresh, a := r.SurgeInService(), &r.Annotation
	if len(fresh) == 0 || a.Marked > 0 || a.Problem != "" || len(r.live.ASG.Outdated()) == 0 || r.acct.Now().Sub(r.asked) < askEvery {
		return nil
	}
	r.asked = r.acct.Now()
	if r.acct.Drainer == nil {
		a.Problem = "the stack has none"
		return nil
	}
	// A function that can't reach the cluster, or must wake first, would leave a hole in the timeline.
	brief, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	outcome, err := r.acct.Drainer.Do(brief, r.ref, machine.Inspect, machine.Order{Instances: fresh})
	switch {
	case err != nil:
		a.Problem = account.Explain(err).Error()
	case outcome.Result != machine.Accepted:
		a.Problem = outcome.Message
	default:
		a.Nodes = len(outcome.Inspection.Nodes)
		a.Marked = len(slices.DeleteFunc(outcome.Inspection.Nodes, func(n group.NodeFacts) bool { return !n.ScaleDownDisabled }))
	}
	return ctx.Err()
}

// updateWithShrink raises max-unavailable so that the whole surplus may go at once. It does so only after the update
// has started, since EKS would otherwise be sent that batch, and might surge more than in the other one-node updates.
func updateWithShrink(ctx context.Context, r *recorder) error {
	r.afterPoll = func(ctx context.Context) error {
		if err := r.set(ctx, size(settings.MaxUnavailable, group.MostUnavailable)); err != nil {
			return err
		}
		r.afterPoll = nil
		return nil
	}
	return r.pin(ctx, value{settings.Shrink, settings.ShrinkOwn})
}

// updateWithPacedShrink leaves max-unavailable at one node, which any larger surplus exceeds.
func updateWithPacedShrink(ctx context.Context, r *recorder) error {
	return r.pin(ctx, value{settings.Shrink, settings.ShrinkOwn})
}

// updateWithPartialShrink writes to the Auto Scaling group itself, since no setting asks for a part of a shrink.
func updateWithPartialShrink(ctx context.Context, r *recorder) error {
	r.afterPoll = func(ctx context.Context) error {
		live := r.live.ASG.Sizes
		if !r.ByHand.IsZero() || !r.ScaleDownBegun() || live.Desired <= oneNode.Desired {
			return nil
		}
		resize := group.Resize{Desired: new(max(live.Desired-1, oneNode.Desired+1)), Max: new(live.Max - 1)}
		r.say("Setting the Auto Scaling group to %v.", resize.Over(live))
		err := r.call(ctx, machine.Order{Resize: resize}, r.acct.ASG.Resize)
		r.ByHand = r.acct.Now()
		return err
	}
	return r.pin(ctx)
}

func updateOneAtATime(ctx context.Context, r *recorder) error { return r.pin(ctx) }

// updateFast gives max-unavailable because, with drain off, pace=fast would otherwise take a third of the nodes.
func updateFast(ctx context.Context, r *recorder) error {
	return r.pin(ctx, value{settings.Pace, settings.PaceFast}, value{settings.MaxUnavailable, "100%"})
}

func raiseMin(ctx context.Context, r *recorder) error {
	return r.edit(ctx, severalNodes, size(settings.Max, severalNodes.Max), size(settings.Min, severalNodes.Min))
}

func editWhileStale(ctx context.Context, r *recorder) error {
	to := group.Sizes{Min: severalNodes.Min, Desired: severalNodes.Desired + 1, Max: severalNodes.Max + 1}
	if err := r.setDesired(ctx, to.Desired); err != nil {
		return err
	}
	return r.edit(ctx, to, size(settings.Max, to.Max))
}

func timeConfigLag(ctx context.Context, r *recorder) error {
	const patience = 10 * time.Minute
	shows := func(desired int) error {
		return r.poll(ctx, patience, "scalingConfig to follow the Auto Scaling group", func() (bool, error) {
			err := r.view(ctx)
			return r.live.Nodegroup.LaggingDesired == desired, err
		})
	}
	// The copy may still be behind from the last experiment.
	if err := shows(r.live.ASG.Sizes.Desired); err != nil {
		return err
	}
	r.Samples = r.Samples[len(r.Samples)-1:]
	if err := r.setDesired(ctx, severalNodes.Desired); err != nil {
		return err
	}
	return shows(severalNodes.Desired)
}

// lowerMaxBelowBatch calls EKS itself, since nodetend sends max-unavailable only before an update.
func lowerMaxBelowBatch(ctx context.Context, r *recorder) error {
	if err := r.configure(ctx, group.UpdateConfig{Unavailable: group.Unavailable{Nodes: r.live.ASG.Sizes.Max}}); err != nil {
		return err
	}
	// That wait is no part of what is measured.
	r.looked = r.acct.Now()
	return r.edit(ctx, severalNodes, size(settings.Max, severalNodes.Max))
}

func size(name settings.Name, n int) value {
	if name == settings.Desired {
		return value{name, "=" + strconv.Itoa(n)}
	}
	return value{name, strconv.Itoa(n)}
}

// Unsuccessful reports whether an experiment was tried and gave no result.
func (r *Run) Unsuccessful() bool {
	return slices.ContainsFunc(r.Timeline.Experiments, func(e analysis.Experiment) bool { return e.Problem != "" && !e.Skipped })
}
