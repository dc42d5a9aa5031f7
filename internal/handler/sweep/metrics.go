package sweep

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/metrics"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/status"
)

// summarize sums a group up from what the look has read. action is zero if an execution has the group.
func (p *pass) summarize(ctx context.Context, ref group.Ref, action plan.Action) (state.SweepSummary, error) {
	snapshot, err := p.View.Snapshot(ctx, ref)
	if err != nil {
		return state.SweepSummary{}, err
	}
	g := status.Of(snapshot, action)
	s := state.SweepSummary{States: map[string]int{g.State: 1}}
	if action.Step != machine.Done {
		s.Running = 1
	}
	if g.NeedsPerson {
		s.NeedPerson = 1
	}
	if !snapshot.Settings.Enroll {
		return s, nil
	}
	for _, leader := range snapshot.Settings.After {
		if leader.Site == "" && leader.Cluster != ref.Cluster && leader.Name != group.Every {
			s.Leaders = append(s.Leaders, leader)
		}
	}
	fleet, err := p.View.Fleet(ctx)
	history := fleet.History(g.Channel)
	s.Oldest = history.Published(g.Release())
	if len(history.Newer(g.Release())) > 0 {
		s.Behind = 1
	}
	return s, err
}

// writeSweep writes the stack's metrics. Only the schedule's own sweep is a heartbeat, so that edits can't hide its loss.
func (p *pass) writeSweep(ctx context.Context, total state.SweepSummary) {
	if !p.Edited {
		p.metrics.Write(ctx, metrics.SweepHeartbeat.Of(1), metrics.SweepDuration.Of(total.Seconds))
		p.writeGroups(ctx, p.metrics, total)
	}
}

// writeGroups leaves out a state that no group is in, since a metric is paid for only in the hours that it is written.
func (p *pass) writeGroups(ctx context.Context, w metrics.Writer, s state.SweepSummary) {
	values := []metrics.Value{
		metrics.GroupsUnserved.Of(s.Unserved), metrics.GroupsNeedPerson.Of(s.NeedPerson), metrics.GroupsBehind.Of(s.Behind),
	}
	if !s.Oldest.IsZero() {
		values = append(values, metrics.OldestReleaseDays.Of(int(max(p.Now().Sub(s.Oldest), 0)/(24*time.Hour))))
	}
	w.Write(ctx, values...)
	for _, state := range slices.Sorted(maps.Keys(s.States)) {
		w.By("State", state).Write(ctx, metrics.Groups.Of(s.States[state]))
	}
}
