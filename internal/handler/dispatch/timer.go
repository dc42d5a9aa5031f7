package dispatch

import (
	"context"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// fewGroups is the most that are read one by one. For more, reading the whole cluster takes fewer calls.
const fewGroups = 3

// wake reads the groups whose timer has run out. It does not wait its turn, since a deadline must be met.
func (p *pass) wake(ctx context.Context, timer machine.Payload) error {
	refs, err := p.due(ctx, timer)
	// An execution that looked just before the time must look once more.
	p.Edited = true
	for _, ref := range refs {
		p.CheckOrSkip(ctx, ref)
	}
	return err
}

// due lists a timer's groups, and prepares the view for them. If the error is not nil, there may be more.
func (p *pass) due(ctx context.Context, timer machine.Payload) (refs []group.Ref, err error) {
	cluster := timer.Group.Cluster
	if !timer.Listed {
		if err := p.View.Prefetch(ctx, cluster); err != nil {
			return nil, err
		}
		return p.View.Members(ctx, cluster)
	}
	due, err := p.Store.Due(ctx, cluster, timer.WakeAt)
	if err == nil && len(due) > fewGroups {
		err = p.View.Prefetch(ctx, cluster)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(due)) {
		ref := group.Ref{Cluster: cluster, Name: name}
		p.View.Assume(ref, due[name])
		refs = append(refs, ref)
	}
	return refs, nil
}
