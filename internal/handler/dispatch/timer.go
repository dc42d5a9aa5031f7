package dispatch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/settings"
)

// The sweep is too coarse for a schedule, so it sets a timer for each start and end: an execution that only waits.
// A timer serves a whole cluster, and holds no lease, so that edits need not wait for it.

// setTimer makes sure that a group's next start or end has a timer, if it is near. Two sweeps can set each, in case one fails.
func (v *visit) setTimer(ctx context.Context, ref group.Ref) error {
	s, err := v.look.Settings(ctx, ref)
	if err != nil || ref.IsScope() {
		return nil //nolint:nilerr // The look at the group has met the same error.
	}
	now, at := v.Now(), s.NextBoundary(v.began)
	// A schedule that Parameter Store does not show yet may start before the next sweep.
	if edited := (settings.Parameter{Name: v.event.Name}); slices.Contains(settings.Schedules, edited.Setting()) && v.event.Unseen(now, s) {
		at = now.Add(20 * time.Second).Truncate(time.Second)
	} else if !s.Enroll || at.IsZero() || at.Sub(now) > 2*v.untilNextLook() {
		return nil
	}
	// Step Functions starts no second execution with the same name.
	name := fmt.Sprintf("%.40s-timer-%s-%s", ref.Cluster, at.UTC().Format("20060102T150405"), group.ShortHash(ref.Cluster))
	if v.timers[name] {
		return nil
	}
	input, err := encode(machine.Payload{Group: group.ClusterScope(ref.Cluster), Owner: name, WakeAt: at.UTC()})
	if err == nil {
		err = v.executions.Start(ctx, name, input)
	}
	v.timers[name] = err == nil
	return err
}

// untilNextLook is about how long it is to the cluster's next look, which will wait its turn as this one has.
func (v *visit) untilNextLook() time.Duration { return v.sweeps.Every + v.part.Due.Sub(v.part.Began) }

// wake looks at a cluster whose timer has run out. It does not wait its turn, since a schedule must be punctual.
func (v *visit) wake(ctx context.Context, cluster string) error {
	if err := v.look.Prefetch(ctx, cluster); err != nil {
		return err
	}
	// An execution that looked just before the time must look once more.
	v.edited = true
	v.tendCluster(ctx, cluster)
	return nil
}
