package starter

import (
	"context"
	"slices"

	"github.com/nodetend/nodetend/internal/hub"
	"github.com/nodetend/nodetend/internal/model/group"
)

// HubRow reads a group's row, and stores the blocks that its alarms have set. No follower here may ever ask, and CloudWatch forgets.
func (p *Pass) HubRow(ctx context.Context, ref group.Ref) (row hub.GroupRow, found bool, err error) {
	row, found, err = p.View.HubRow(ctx, ref)
	if !found {
		return row, false, err
	}
	fleet, _ := p.View.Fleet(ctx) // The view has read it.
	for _, block := range row.Stage.Blocks {
		if slices.Contains(fleet.Blocks, block) {
			continue
		}
		if err := p.Store.SaveBlock(ctx, block); err != nil {
			return row, false, err
		}
	}
	return row, true, nil
}
