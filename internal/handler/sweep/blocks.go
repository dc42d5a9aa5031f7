package sweep

import (
	"context"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/observe"
	plansweep "github.com/nodetend/nodetend/internal/plan/sweep"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/store"
)

// mostDropped keeps a sweep short, since an alarm that many groups share leaves a block for each.
const mostDropped = 50

// dropBlocks deletes the blocks that no group can meet again. Every decision about a release reads them all.
func (p *pass) dropBlocks(ctx context.Context, records store.Records, followers state.SoakRequests) error {
	fleet, err := p.View.Fleet(ctx)
	if err != nil || len(fleet.Blocks) == 0 {
		return err
	}
	reach := plansweep.Reach{Now: p.Now(), Groups: map[group.Ref]state.State{}, Releases: fleet.Releases, Followers: followers}
	for ref, record := range records.Groups {
		if observe.Unreadable(ref, record) {
			return nil // That group may run anything.
		}
		reach.Groups[ref] = record.State
	}
	dropped := 0
	for _, block := range fleet.Blocks {
		if dropped == mostDropped || !reach.Spent(block) {
			continue
		}
		if err := p.Store.DropBlock(ctx, block); err != nil {
			return err
		}
		dropped++
	}
	return nil
}
