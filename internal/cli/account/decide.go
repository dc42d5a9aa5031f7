package account

import (
	"context"
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/state"
)

// Decision is the first step of consequence for a group, and the notices that would come with it.
type Decision struct {
	plan.Action
	Notices []notice.Notice
	// Rejections are the reasons for which it turns parameters down, by the parameter's name.
	Rejections map[string]string
}

// Inspector carries out an order of the step Inspect.
type Inspector func(context.Context, machine.Order) (machine.Outcome, error)

// Decide runs the rules as an execution would, but stores nothing, and passes over the steps
// that only lead up to a decision. With no inspector, Inspect is as far as it gets.
func Decide(ctx context.Context, view *observe.View, s plan.Snapshot, inspect Inspector) (Decision, error) {
	const mostPreludes = 10
	d := Decision{Rejections: map[string]string{}}
	for range mostPreludes {
		var err error
		if d.Action, err = view.Decide(ctx, s); err != nil {
			return d, err
		}
		d.Notices = append(d.Notices, d.State.Notified.Pending...)
		for _, c := range slices.Concat(d.Conditions, d.News) {
			if c.Is(condition.SettingRejected, condition.ParametersWithoutGroup) {
				d.Rejections[c.Args["parameter"]] = c.Args["rejection"]
			}
		}
		view.SupposeBlocks(ctx, d.Shared.Blocks)
		s.State = d.State
		s.State.Notified.Pending, s.State.Notified.Undelivered = nil, nil
		switch {
		case d.Step == machine.Report:
		case d.Step == machine.WaitForEdits:
			s.Now = s.Now.Add(d.Wait)
		case d.Step == machine.Inspect && inspect != nil:
			if s.Outcome, err = inspect(ctx, d.Order); err != nil {
				return d, err
			}
		default:
			return d, nil
		}
	}
	return d, nil
}

// Resize is the size call that a group is to get next, once no pause, drain or update is in its way. It is nil if there is none.
func Resize(ctx context.Context, view *observe.View, s plan.Snapshot) (*state.SizeCall, error) {
	s, found := idle(s)
	if !found {
		return nil, nil
	}
	s.Settings.Paused, s.Settings.DryRun, s.Settings.Drain = false, false, false
	s.State.Edits.Sending, s.State.Edits.Schedule.Drain = nil, false
	d, err := Decide(ctx, view, s, nil)
	return d.State.Edits.Sending.Asked(), err
}

// DecideAfterWork is the decision about a group once its sizes have been seen to, and any running work has ended.
func DecideAfterWork(ctx context.Context, view *observe.View, s plan.Snapshot) (Decision, error) {
	history := s.State.History
	s, _ = idle(s)
	s.Settings.Min, s.Settings.Desired, s.Settings.Max, s.Settings.Schedule, s.Settings.Override = nil, nil, nil, nil, nil
	s.State.Edits, s.State.History = state.Edits{}, history
	return Decide(ctx, view, s, nil)
}

// idle is the snapshot of the group with no work under way. It reports whether there is such a group.
func idle(s plan.Snapshot) (plan.Snapshot, bool) {
	live, found := s.Subject()
	if found {
		live.ASG.Sizes, live.Nodegroup.Status = s.OwnSizes(), group.Active
		s.Groups, s.State = []group.Live{live}, state.State{Edits: s.State.Clone().Edits, Baseline: s.State.Baseline, Updates: s.State.Updates}
	}
	return s, found
}
