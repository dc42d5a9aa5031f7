package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// restore puts the group and its parameters back, and says what still differs. Each step looks at what is there,
// so it can be repeated after an interruption, and a stepError in one does not keep the others from being tried.
func (r *Run) restore(ctx context.Context) (left []string, err error) {
	if len(r.Written) == 0 {
		return nil, nil
	}
	// The release parameter goes back last, since it may start an update. That needs the group's own gates and sizes in place.
	steps := []func(context.Context) error{
		r.takeOver, r.enableShrink, r.restoreRelease, r.restoreStandby, r.restoreSizes, r.restoreUpdateConfig,
		r.restoreOtherParameters, r.correctSizes, r.restoreReleaseParameter,
	}
	if r.recreated() {
		r.say("The node group has been made anew, so only its parameters are put back.")
		steps = []func(context.Context) error{r.enableShrink, r.restoreOtherParameters, r.restoreReleaseParameter}
	}
	for _, step := range steps {
		// Saving fails if another process has taken the run over.
		if err := r.save(ctx); err != nil {
			return nil, err
		}
		problem, err := split(step(ctx))
		if err != nil {
			return nil, err
		} else if problem != "" {
			r.say("That did not work: %s.", problem)
		}
	}
	s, _, err := r.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	left = r.differences()
	if partial := s.State.History.Partial; partial.In(r.live.ASG) {
		left = append(left, fmt.Sprintf("A failed update has left %s on %s.", phrase.List(partial.Nodes(r.live.ASG)), partial.Change.To))
	}
	return left, nil
}

// restoreRelease also takes back the nodes that a failed update left on the other release.
func (r *Run) restoreRelease(ctx context.Context) error {
	s, _, err := r.snapshot(ctx)
	restored := r.live.Nodegroup.Release == r.Original.Release && !s.State.History.Partial.In(r.live.ASG)
	if err != nil || restored {
		return err
	}
	// One node is the quickest to update, and the write also removes a failed update's extra nodes, which would hold the next.
	if err := r.reset(ctx, oneNode); err != nil {
		return err
	}
	if err := r.set(ctx, value{settings.Release, r.Original.Release}); err != nil {
		return err
	}
	if err := r.settle(ctx, nil); err != nil {
		return err
	}
	_, err = r.newNotices(ctx, r.opened)
	return err
}

// restoreSizes writes even sizes that the group has, since nodetend judges a later edit against the last one written.
func (r *Run) restoreSizes(ctx context.Context) error {
	if r.live.ASG.Sizes == r.Original.Sizes && !slices.ContainsFunc(r.Written, isSize) {
		return nil
	}
	return r.writeSizes(ctx, r.Original.Sizes)
}

func (r *Run) restoreUpdateConfig(ctx context.Context) error {
	return r.configure(ctx, r.Original.UpdateConfig)
}

func (r *Run) restoreOtherParameters(ctx context.Context) error {
	for _, name := range r.Written {
		if name == settings.Release {
			continue
		}
		if err := r.restoreParameter(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

func (r *Run) restoreReleaseParameter(ctx context.Context) error {
	if err := r.restoreParameter(ctx, settings.Release); err != nil {
		return err
	}
	// The read that follows must not be a stale one.
	return r.acct.Sleep(ctx, pollEvery)
}

func (r *Run) restoreParameter(ctx context.Context, name settings.Name) (err error) {
	parameter := settings.ParameterName(r.acct.Root, r.ref, name)
	if text, had := r.Original.Parameters[name]; !had && slices.Contains(r.Written, name) {
		_, err = r.acct.Writer.Delete(ctx, parameter)
	} else if had && r.own()[name] != text {
		_, err = r.acct.Writer.Put(ctx, parameter, text)
	}
	return err
}

// correctSizes undoes what nodetend made of an original size parameter that the group did not have, such as
// a desired from before the autoscaler grew it. Only a direct call leaves that parameter as it was.
func (r *Run) correctSizes(ctx context.Context) error {
	if err := r.settle(ctx, nil); err != nil || r.live.ASG.Sizes == r.Original.Sizes {
		return err
	}
	to := r.Original.Sizes
	order := machine.Order{Resize: group.Resize{Min: &to.Min, Desired: &to.Desired, Max: &to.Max}}
	r.say("Calling UpdateNodegroupConfig for %v.", to)
	if err := r.callEKS(ctx, order, r.acct.EKS.Resize); err != nil {
		return err
	}
	return r.settle(ctx, nil)
}

// differences compares the latest read with what the run found.
func (r *Run) differences() (left []string) {
	differs := func(what string, now, was any) {
		if now != was {
			left = append(left, fmt.Sprintf("%s is %v, and was %v.", what, now, was))
		}
	}
	if g, was := r.live.Nodegroup, r.Original; !r.recreated() {
		differs("The group", r.live.ASG.Sizes, was.Sizes)
		differs("The release", g.Release, was.Release)
		differs("maxUnavailable", g.UpdateConfig.Unavailable, was.UpdateConfig.Unavailable)
		differs("Whether the update strategy is MINIMAL", g.UpdateConfig.Minimal, was.UpdateConfig.Minimal)
	}
	if r.Timeline.Pair && !r.recreated() {
		differs("The half in use", r.live.Nodegroup.ARN, r.Original.ARN)
		differs("The standby's release", r.standby.Nodegroup.Release, r.Original.Standby.Release)
		differs("The standby's number of nodes", len(r.standby.ASG.Instances), 0)
	}
	shown := func(values map[settings.Name]string, name settings.Name) string {
		if text, ok := values[name]; ok {
			return text
		}
		return "not set"
	}
	for _, name := range r.Written {
		differs("The parameter "+string(name), shown(r.own(), name), shown(r.Original.Parameters, name))
	}
	return left
}
