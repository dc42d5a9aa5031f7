package dispatch

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
)

// reserve is the time that a sweep keeps for ending in good order.
const reserve = 20 * time.Second

// sweep looks at every group.
func (v *visit) sweep(ctx context.Context) error {
	if err := v.look.Prefetch(ctx, ""); err != nil {
		return err
	}
	return v.sweepSurveyed(ctx, "")
}

// sweepSurveyed looks at every group of one cluster, or of all if only is "".
func (v *visit) sweepSurveyed(ctx context.Context, only string) error {
	clusters, err := v.look.Clusters(ctx)
	complete, lasting := err == nil, v.forgive(ctx, err)
	unreached := 0
	for _, cluster := range rotated(clusters, v.Now()) {
		refs := v.look.Known(ctx, cluster)
		if !v.outOfTime(ctx) {
			refs, err = v.look.Members(ctx, cluster)
			lasting = errors.Join(lasting, v.forgive(ctx, err))
		}
		unreached += v.tendAll(ctx, refs)
	}
	if only == "" {
		v.fleetSize = v.summary.Groups + unreached
		v.publishSite(ctx, rotated(clusters, v.Now()), complete)
		v.tendOrSkip(ctx, group.Fleet)
	}
	if unreached > 0 {
		// Lambda then tries again, and the failure queue hears of a third miss.
		return errors.Join(lasting, fmt.Errorf("the sweep ran out of time with %s to go", prose.Count(unreached, "group")))
	}
	return lasting
}

// release looks at the groups that take their releases from a channel.
func (v *visit) release(ctx context.Context, channel release.Channel) error {
	if err := v.look.Prefetch(ctx, ""); err != nil {
		return err
	}
	clusters, err := v.look.Clusters(ctx)
	for _, cluster := range clusters {
		v.tendAll(ctx, slices.DeleteFunc(v.look.Known(ctx, cluster), func(ref group.Ref) bool {
			record, err := v.look.Record(ctx, ref)
			return err == nil && record.State.Baseline.Channel != channel && record.State.Baseline.NextChannel != channel
		}))
	}
	return v.forgive(ctx, err)
}

// tendAll returns the number of groups that there was no time for.
func (v *visit) tendAll(ctx context.Context, refs []group.Ref) int {
	for i, ref := range refs {
		if v.outOfTime(ctx) {
			return len(refs) - i
		}
		v.tendOrSkip(ctx, ref)
	}
	return 0
}

// tendOrSkip keeps one group's trouble from the others. Trouble that will not pass is
// given to an execution, which meets it too and tells a person.
func (v *visit) tendOrSkip(ctx context.Context, ref group.Ref) {
	err := errors.Join(v.tend(ctx, ref), v.setTimer(ctx, ref))
	if err == nil {
		return
	}
	v.summary.Skipped++
	if !cloud.Transient(err) {
		err = errors.Join(err, v.start(ctx, v.payload(ref), ""))
	}
	v.log.WarnContext(ctx, "skipped until the next sweep", "group", ref.String(), "error", err)
}

// forgive logs an error that the next sweep is unlikely to meet, and returns any other.
func (v *visit) forgive(ctx context.Context, err error) error {
	if err != nil && cloud.Transient(err) {
		v.log.WarnContext(ctx, "some groups may be missed until the next sweep", "error", err)
		return nil
	}
	return err
}

func (v *visit) outOfTime(ctx context.Context) bool {
	deadline, limited := ctx.Deadline()
	return limited && deadline.Sub(v.Now()) < reserve
}

// rotated starts each sweep at another cluster, so that a fleet too large for one sweep
// is still covered. Steps of the golden ratio leave the smallest gaps, and need no stored cursor.
func rotated(clusters []string, now time.Time) []string {
	_, share := math.Modf(float64(now.Unix()/300) * math.Phi)
	first := int(share * float64(len(clusters)))
	return slices.Concat(clusters[first:], clusters[:first])
}
