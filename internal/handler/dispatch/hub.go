package dispatch

import (
	"context"

	"github.com/nodetend/nodetend/internal/model/group"
)

// stageChange is one of nodetend's own notices, as EventBridge delivers it.
type stageChange struct {
	Detail struct {
		Group group.Ref `json:"group"`
	} `json:"detail"`
}

// stageChanged tells the hub of a group that has just changed. The next sweep makes up for a failure.
func (p *pass) stageChanged(ctx context.Context, c stageChange) error {
	if p.Publisher == nil {
		return nil
	}
	row, found, err := p.HubRow(ctx, c.Detail.Group)
	if found {
		err = p.Publisher.Group(ctx, row, p.Began)
	}
	if err != nil {
		p.Log.WarnContext(ctx, "not reported to the hub until the next sweep", "group", c.Detail.Group.String(), "error", err)
	}
	return nil
}
