package sweep

import (
	"context"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/state"
)

// soakRequests is what a cluster's followers need of their leaders. One failed read must not let a leader go,
// so a look that may have missed a follower keeps what the last one found.
func (p *pass) soakRequests(ctx context.Context, cluster string) (requests state.SoakRequests) {
	refs, err := p.View.Members(ctx, cluster)
	missed := err != nil
	for _, ref := range refs {
		request, err := p.soakRequest(ctx, ref)
		missed = missed || err != nil
		if len(request.Leaders) > 0 {
			requests = requests.With(request)
		}
	}
	if !missed {
		return requests
	}
	stored, err := p.Store.Sweeps(ctx)
	if err != nil {
		p.Log.WarnContext(ctx, "leaders may not wait for some followers until the next sweep", "cluster", cluster, "error", err)
	}
	return requests.Keeping(stored.Summaries[cluster].Soaks, p.Now())
}

func (p *pass) soakRequest(ctx context.Context, ref group.Ref) (request state.SoakRequest, err error) {
	s, err := p.View.Settings(ctx, ref)
	if err != nil || ref.IsScope() || len(s.After) == 0 {
		return request, err
	}
	err = p.Contain(ctx, ref, func() error {
		snapshot, err := p.View.Snapshot(ctx, ref)
		if err == nil {
			request, err = p.View.SoakRequest(ctx, snapshot)
		}
		return err
	})
	return request, err
}
