// Package sweep reads every group, to find what no event told of. A sweep books a time for each cluster.
// It reads those that are due at once, and the sweep queue brings the others in their time.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/handler/wake"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/observe"
	plansweep "github.com/nodetend/nodetend/internal/plan/sweep"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/store"
)

// answer makes the sweep, unless a later request will.
func (p *pass) answer(ctx context.Context, r wake.Request) error {
	last, err := p.Store.LastRequest(ctx, r.Scope)
	if err != nil || last.After(r.At) || p.outdated(r.At) {
		return err
	}
	p.Edited = true
	if r.Scope == group.Fleet {
		return p.sweep(ctx)
	}
	stored, err := p.Store.Sweeps(ctx)
	if err != nil {
		return err
	}
	parts, err := p.book(ctx, stored, observe.Inventory{Clusters: []string{r.Scope.Cluster}, Next: stored.Agenda.Scan}, true)
	if err == nil {
		_, err = p.carryOut(ctx, parts)
	}
	return err
}

// outdated reports whether a scheduled sweep has come since a message was due. So an outage is not followed by a flood.
func (p *pass) outdated(due time.Time) bool { return p.Now().Sub(due) > p.Sweeps.Every }

// sweep has every cluster looked at, and tells of the stack as a whole.
func (p *pass) sweep(ctx context.Context) error {
	stored, err := p.Store.Sweeps(ctx)
	if err != nil {
		return err
	}
	inventory, err := p.View.Inventory(ctx, stored.Agenda.Scan)
	if err != nil {
		return err
	}
	parts, err := p.book(ctx, stored, inventory, false)
	if err != nil {
		return err
	}
	fresh, err := p.carryOut(ctx, parts)
	maps.Copy(stored.Summaries, fresh)

	var total state.SweepSummary
	if inventory.Unlisted != nil {
		p.Log.WarnContext(ctx, "some clusters may be missed until the next sweep", "error", inventory.Unlisted)
		total.Unserved++
	}
	for _, cluster := range inventory.Clusters {
		found := plansweep.Checked(stored.Agenda, cluster, stored.Summaries[cluster], p.Now())
		total.Add(found)
		if found.Groups+found.Unserved > 0 {
			p.writeGroups(ctx, p.metrics.Cluster(cluster), found)
		}
	}
	p.stack.Groups = total.Groups
	p.publishSite(ctx, inventory, stored)
	if unposted := p.Post(ctx, group.Fleet, p.stack.Conditions()); unposted != nil {
		p.Log.WarnContext(ctx, "notices about the stack wait until the next sweep", "error", unposted)
	}
	p.CheckOrSkip(ctx, group.Fleet) // The fleet's own parameters go through the rules, as a cluster's do.
	p.writeSweep(ctx, total)
	if kept := p.dropBlocks(ctx, inventory.Records, stored.RemoteSoaks); kept != nil {
		p.Log.WarnContext(ctx, "old blocks stay until the next sweep", "error", kept)
	}

	// Lambda would answer an error with a second sweep. The groups that this one has missed show in the next one's metrics.
	if err != nil {
		p.Log.ErrorContext(ctx, "some clusters are missed until the next sweep", "error", err)
	}
	return nil
}

// book enters the looks in the agenda before they are sent, so that sweeps which begin together do not both make them.
func (p *pass) book(ctx context.Context, stored store.Sweeps, inventory observe.Inventory, urgent bool) ([]plansweep.Part, error) {
	const tries = 8
	r := plansweep.Booking{Clusters: inventory.Clusters, Rate: p.Sweeps.Rate, Summaries: stored.Summaries, Edited: p.Edited, Urgent: urgent}
	if !p.Edited {
		// Nobody is waiting for this sweep. The rest of its time is kept free for one that an edit asks for.
		r.Within = p.Sweeps.Every * 2 / 3
	}
	all := state.SweepSummary{Leaders: slices.Clone(inventory.Leaders)}
	for _, s := range stored.Summaries {
		all.Add(s)
	}
	r.Leaders = all.Leaders

	for range tries {
		r.Now = p.Now().UTC()
		agenda, parts := plansweep.Book(stored.Agenda, r)
		agenda.Scan = inventory.Next
		saved, err := p.Store.SaveAgenda(ctx, stored, agenda)
		if err != nil || saved {
			return parts, err
		}
		if stored, err = p.Store.Sweeps(ctx); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("booking the sweep: %w", cloud.ErrContended)
}

// carryOut sends the parts that are due later, and returns what it finds in the one that is due now.
func (p *pass) carryOut(ctx context.Context, parts []plansweep.Part) (map[string]state.SweepSummary, error) {
	var now plansweep.Part
	if len(parts) > 0 && parts[0].Due.Equal(parts[0].Began) {
		now, parts = parts[0], parts[1:]
	}
	p.Summary.Queued += len(parts)
	unsent := p.Waker.QueueParts(ctx, parts)
	found, err := p.checkPart(ctx, now)
	return found, errors.Join(unsent, err)
}
