package verify

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/paramwrite"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

const (
	pollEvery = 5 * time.Second
	// longestUpdate is several times the slowest report for a group of this size.
	longestUpdate = 4 * time.Hour
	// longestLaunch is a little more than EKS gives a node to join.
	longestLaunch = 20 * time.Minute
)

// poll calls done until it says so. It outlasts a short loss of the network, and gives up after patience.
func (r *Run) poll(ctx context.Context, patience time.Duration, awaited string, done func() (bool, error)) error {
	const mostFailures = 5
	for began, failures := r.acct.Now(), 0; ; {
		ok, err := done()
		switch {
		case err == nil && ok:
			return nil
		case err == nil && r.acct.Now().Sub(began) > patience:
			return stepErrorf("it waited %s for %s", phrase.Span(patience), awaited)
		case err == nil:
			failures = 0
		case !cloud.Transient(err) || failures == mostFailures:
			return err
		default:
			failures++
		}
		if err := r.acct.Sleep(ctx, pollEvery); err != nil {
			return err
		}
	}
}

// snapshot reads the group with its settings and stored state.
func (r *Run) snapshot(ctx context.Context) (plan.Snapshot, *observe.View, error) {
	view := r.acct.NewView()
	view.Assume(r.ref, r.match)
	s, err := r.acct.Find(ctx, view, r.ref)
	if err == nil {
		r.match, r.settings = view.Match(r.ref), s.Settings
		r.live, _ = s.Subject()
		r.standby, r.operation = otherHalf(s, r.live), s.State.Operation
	}
	return s, view, err
}

// updating reports whether EKS is at work on the group, or on either half of a pair.
func (r *Run) updating() bool {
	standbyBusy := r.hasStandby() && !r.standby.Nodegroup.Status.Idle()
	return standbyBusy || !r.live.Nodegroup.Status.Idle()
}

func steady(asg group.ASG) bool {
	return len(asg.Instances) == asg.Sizes.Desired && asg.InService() == asg.Sizes.Desired
}

// settle waits until neither EKS nor nodetend has anything to do, and the nodes have come or gone. It calls each after every read.
func (r *Run) settle(ctx context.Context, each func()) error {
	var idleSince time.Time
	return r.poll(ctx, longestUpdate, "the group to come to rest", func() (bool, error) {
		s, view, err := r.snapshot(ctx)
		if err != nil {
			return false, err
		}
		if each != nil {
			each()
		}
		if err := r.tell(ctx); err != nil {
			return false, err
		}
		busy := r.updating() || s.State.Working()
		if !busy {
			if _, busy, err = view.NeedsWork(ctx, s); err != nil {
				return false, err
			}
		}
		// Rest must be seen twice, since one read may miss a write of a moment ago.
		first := idleSince.IsZero()
		if busy {
			idleSince = time.Time{}
		} else if first {
			idleSince = s.Now
		}
		unsteady := r.unsteady()
		if !busy && s.Now.Sub(idleSince) > longestLaunch && unsteady != "" {
			return false, stepErrorf("after %s, %s", phrase.Span(longestLaunch), unsteady)
		}
		return !busy && !first && unsteady == "", nil
	})
}

// unsteady says which nodes have yet to come or go, or is "".
func (r *Run) unsteady() string {
	switch {
	case !steady(r.live.ASG):
		return fmt.Sprintf("the group has %s in service, and desired is %d",
			phrase.Count(r.live.ASG.InService(), "node"), r.live.ASG.Sizes.Desired)
	case len(r.standby.ASG.Instances) > 0:
		return "the standby still has " + phrase.Count(len(r.standby.ASG.Instances), "instance")
	}
	return ""
}

// A value is one of the group's settings.
type value struct {
	name settings.Name
	text string
}

func isSize(name settings.Name) bool {
	return name == settings.Min || name == settings.Desired || name == settings.Max
}

// set writes the values that differ, and sizes always, since nodetend applies a size once for each write.
func (r *Run) set(ctx context.Context, values ...value) error {
	own := r.own()
	values = slices.DeleteFunc(slices.Clone(values), func(v value) bool { return own[v.name] == v.text && !isSize(v.name) })
	if len(values) == 0 {
		return nil
	}
	// The names are stored first, so that a later process knows what to put back.
	var texts []string
	for _, v := range values {
		texts = append(texts, string(v.name)+"="+v.text)
		if !slices.Contains(r.Written, v.name) {
			r.Written = append(r.Written, v.name)
		}
	}
	if err := r.save(ctx); err != nil {
		return err
	}
	r.say("Setting %s.", phrase.List(texts))
	// A new writer does not pause within its first three writes, so sizes make one change.
	writer := paramwrite.New(r.acct.AWS, r.acct.Sleep)
	for _, v := range values {
		if _, err := writer.Put(ctx, settings.ParameterName(r.acct.Root, r.ref, v.name), v.text); err != nil {
			return err
		}
	}
	return nil
}

// resize takes the group to the sizes through its parameters.
func (r *Run) resize(ctx context.Context, to group.Sizes) error {
	if r.live.ASG.Sizes == to {
		return nil
	}
	return r.writeSizes(ctx, to)
}

func (r *Run) writeSizes(ctx context.Context, to group.Sizes) error {
	if err := r.set(ctx, size(settings.Max, to.Max), size(settings.Desired, to.Desired), size(settings.Min, to.Min)); err != nil {
		return err
	}
	if err := r.settle(ctx, nil); err != nil {
		return err
	}
	return r.has(to)
}

func (r *Run) has(want group.Sizes) error {
	if got := r.live.ASG.Sizes; got != want {
		return stepErrorf("the group came to rest at %v and not at %v", got, want)
	}
	return nil
}

// configure gives the group update settings. It sends no strategy to a group that has none, since that can't be undone.
func (r *Run) configure(ctx context.Context, to group.UpdateConfig) error {
	has := r.live.Nodegroup.UpdateConfig
	to.HasStrategy = has.HasStrategy
	if to == has {
		return nil
	}
	r.say("Calling UpdateNodegroupConfig for maxUnavailable %v.", to.Unavailable)
	if err := r.callEKS(ctx, machine.Order{UpdateConfig: to}, r.acct.EKS.SetUpdateConfig); err != nil {
		return err
	}
	return r.settle(ctx, nil)
}

// call makes a change that no parameter can ask for. A refusal is a stepError.
func (r *Run) call(ctx context.Context, order machine.Order, send func(context.Context, machine.Order) (machine.Outcome, error)) error {
	// Saving fails if another process has taken the run over.
	if err := r.save(ctx); err != nil {
		return err
	}
	order.Token, order.Nodegroup, order.ASG = group.Digest(rand.Text()), cmp.Or(order.Nodegroup, r.live.Nodegroup.Name), r.live.ASG.Name
	outcome, err := send(ctx, order)
	if err == nil && outcome.Result != machine.Accepted {
		return stepErrorf("AWS refused the call: %s", phrase.Clause(outcome.Message))
	}
	return err
}

// callEKS is call for the EKS client, whose methods take the cluster too.
func (r *Run) callEKS(ctx context.Context, order machine.Order, send eksCall) error {
	return r.call(ctx, order, func(ctx context.Context, order machine.Order) (machine.Outcome, error) {
		return send(ctx, r.ref.Cluster, order)
	})
}

type eksCall func(ctx context.Context, cluster string, order machine.Order) (machine.Outcome, error)

// enableShrink switches the shrink on again for the fleet, if it was this run that had it switched off.
func (r *Run) enableShrink(ctx context.Context) error {
	fleet, err := r.acct.Store.Fleet(ctx)
	if off := fleet.ShrinkDisabled; err != nil || off == nil || off.Group != r.ref || off.At.Before(r.Began) {
		return err
	}
	r.say("Switching the shrink on again for the fleet, as it was.")
	return r.acct.Store.EnableShrink(ctx)
}

// tell reports a change in the sizes or the instances, after the notices that led up to it.
func (r *Run) tell(ctx context.Context) error {
	asg := r.live.ASG
	state := fmt.Sprintf("The group is %v, with %s", asg.Sizes, phrase.Count(len(asg.Instances), "instance"))
	if old := len(asg.Outdated()); old > 0 {
		state += fmt.Sprintf(", %d old", old)
	}
	if r.hasStandby() {
		state += fmt.Sprintf(". Its other half is %v, with %d", r.standby.ASG.Sizes, len(r.standby.ASG.Instances))
	}
	if state == r.lastTold {
		return nil
	}
	r.lastTold = state
	_, err := r.newNotices(ctx, r.opened)
	r.say("%s.", state)
	return err
}

// news passes on the group's notices that are new, and returns all since a time, oldest first.
func (r *Run) newNotices(ctx context.Context, since time.Time) ([]notice.Notice, error) {
	const mostPerExperiment = 20
	notices, err := r.acct.Store.History(ctx, r.ref, mostPerExperiment)
	notices = slices.DeleteFunc(notices, func(n notice.Notice) bool { return n.Time.Before(since) })
	slices.Reverse(notices)
	for _, n := range notices {
		if !r.told[n.ID] {
			r.told[n.ID] = true
			r.listener.Notice(n)
		}
	}
	return notices, err
}
