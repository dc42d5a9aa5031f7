package dispatch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/queue"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/plan/sweep"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/store"
)

// A sweep books a look at each cluster. It makes the one that is due at once, and the sweep queue brings the others in their time.

// burstGap is how long an ask waits for a later one, so that a burst of edits or releases makes one sweep.
const burstGap = 4 * time.Second

// An ask is for a sweep of a cluster or of the fleet, ahead of the schedule.
type ask struct {
	Scope group.Ref `json:"scope"`
	At    time.Time `json:"at"`
}

// queued is the body of a message in the sweep queue.
type queued struct {
	Ask  *ask        `json:"ask,omitempty"`
	Part *sweep.Part `json:"part,omitempty"`
}

// ask sends its message first. A note with no message after it would stop the asks before it for nothing.
func (v *visit) ask(ctx context.Context, scope group.Ref) error {
	a := ask{scope, v.Now().UTC()}
	if err := v.queue.Send(ctx, queue.Message{Body: queued{Ask: &a}, Delay: burstGap}); err != nil {
		return err
	}
	v.summary.Queued++
	return v.Store.SaveAsk(ctx, scope, a.At)
}

// answer makes the sweep, unless a later ask will.
func (v *visit) answer(ctx context.Context, a ask) error {
	last, err := v.Store.LastAsk(ctx, a.Scope)
	if err != nil || last.After(a.At) || v.outdated(a.At) {
		return err
	}
	v.edited = true
	if a.Scope == group.Fleet {
		return v.sweep(ctx)
	}
	stored, err := v.Store.Sweeps(ctx)
	if err != nil {
		return err
	}
	parts, err := v.book(ctx, stored, observe.Inventory{Clusters: []string{a.Scope.Cluster}, Next: stored.Agenda.Scan}, true)
	if err == nil {
		_, err = v.carryOut(ctx, parts)
	}
	return err
}

// outdated reports whether a scheduled sweep has come since a message was due. So an outage is not followed by a flood.
func (v *visit) outdated(due time.Time) bool { return v.Now().Sub(due) > v.sweeps.Every }

// sweep has every cluster looked at, and tells of the stack as a whole.
func (v *visit) sweep(ctx context.Context) error {
	stored, err := v.Store.Sweeps(ctx)
	if err != nil {
		return err
	}
	survey, err := v.look.Inventory(ctx, stored.Agenda.Scan)
	if err != nil {
		return err
	}
	parts, err := v.book(ctx, stored, survey, false)
	if err != nil {
		return err
	}
	fresh, err := v.carryOut(ctx, parts)
	maps.Copy(stored.Summaries, fresh)

	var total state.SweepSummary
	if survey.Unlisted != nil {
		v.log.WarnContext(ctx, "some clusters may be missed until the next sweep", "error", survey.Unlisted)
		total.Unserved++
	}
	for _, cluster := range survey.Clusters {
		found := sweep.Checked(stored.Agenda, cluster, stored.Summaries[cluster], v.Now())
		total.Add(found)
		if found.Groups+found.Unserved > 0 {
			v.writeGroups(ctx, v.metrics.Cluster(cluster), found)
		}
	}
	v.fleetSize = total.Groups
	v.publishSite(ctx, survey)
	v.tendOrSkip(ctx, group.Fleet)
	v.writeSweep(ctx, total)

	// Lambda would answer an error with a second sweep. The groups that this one has missed show in the next one's metrics.
	if err != nil {
		v.log.ErrorContext(ctx, "some clusters are missed until the next sweep", "error", err)
	}
	return nil
}

// book enters the looks in the agenda before they are sent, so that sweeps which begin together do not both make them.
func (v *visit) book(ctx context.Context, stored store.Sweeps, survey observe.Inventory, urgent bool) ([]sweep.Part, error) {
	const tries = 8
	r := sweep.Booking{Clusters: survey.Clusters, Rate: v.sweeps.Rate, Summaries: stored.Summaries, Edited: v.edited, Urgent: urgent}
	if !v.edited {
		// Nobody is waiting for this sweep. The rest of its time is kept free for one that an edit asks for.
		r.Within = v.sweeps.Every * 2 / 3
	}
	all := state.SweepSummary{Leaders: slices.Clone(survey.Leaders)}
	for _, s := range stored.Summaries {
		all.Add(s)
	}
	r.Leaders = all.Leaders

	for range tries {
		r.Now = v.Now().UTC()
		agenda, parts := sweep.Book(stored.Agenda, r)
		agenda.Scan = survey.Next
		saved, err := v.Store.SaveAgenda(ctx, stored, agenda)
		if err != nil || saved {
			return parts, err
		}
		if stored, err = v.Store.Sweeps(ctx); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("booking the sweep: %w", cloud.ErrContended)
}

// carryOut sends the parts that are due later, and returns what it finds in the one that is due now.
func (v *visit) carryOut(ctx context.Context, parts []sweep.Part) (map[string]state.SweepSummary, error) {
	var now sweep.Part
	if len(parts) > 0 && parts[0].Due.Equal(parts[0].Began) {
		now, parts = parts[0], parts[1:]
	}
	var messages []queue.Message
	for _, part := range parts {
		messages = append(messages, queue.Message{Body: queued{Part: &part}, Delay: part.Due.Sub(part.Began)})
	}
	v.summary.Queued += len(messages)
	unsent := v.queue.Send(ctx, messages...)
	found, err := v.lookAt(ctx, now)
	return found, errors.Join(unsent, err)
}
