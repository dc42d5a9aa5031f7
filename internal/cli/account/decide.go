package account

import (
	"context"

	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/rules"
)

// Decision is the first step of consequence for a group, and the notices that would come with it.
type Decision struct {
	rules.Action
	Notices []notice.Notice
}

// Inspector carries out an order of the step Inspect.
type Inspector func(context.Context, machine.Order) (machine.Outcome, error)

// Decide runs the rules as an execution would, but stores nothing, and passes over the steps
// that only lead up to a decision. With no inspector, Inspect is as far as it gets.
func Decide(ctx context.Context, look *observe.Look, s rules.Snapshot, inspect Inspector) (Decision, error) {
	const mostPreludes = 10
	var d Decision
	for range mostPreludes {
		var err error
		if d.Action, err = look.Decide(ctx, s); err != nil {
			return d, err
		}
		d.Notices = append(d.Notices, d.State.Notified.Pending...)
		look.SupposeBlocks(ctx, d.Shared.Blocks)
		s.State = d.State
		s.State.Notified.Pending = nil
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
