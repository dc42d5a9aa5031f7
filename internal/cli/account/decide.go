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

// DecideAfterWork is the decision about a group once its sizes have been seen to, and any running work has ended.
func DecideAfterWork(ctx context.Context, view *observe.View, s plan.Snapshot) (Decision, error) {
	if live, found := s.Subject(); found {
		live.ASG.Sizes, live.Nodegroup.Status = s.Sizes(), group.Active
		s.Groups = []group.Live{live}
	}
	s.Settings.Min, s.Settings.Desired, s.Settings.Max, s.Settings.Schedule, s.Settings.Override = nil, nil, nil, nil, nil
	s.State = state.State{Baseline: s.State.Baseline, Updates: s.State.Updates, History: s.State.History}
	return Decide(ctx, view, s, nil)
}
