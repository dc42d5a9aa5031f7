package hub

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/table"
	"github.com/nodetend/nodetend/internal/state"
)

// A site can write only its own partition, and a leader does not know who follows it. So a follower's site enters its
// requests in the index, where the leader's site finds them with no scan.

// SoakRequests reads what followers at other sites need of a site's groups. It passes over an item that it can't read.
func (h *Hub) SoakRequests(ctx context.Context, site string) (state.SoakRequests, error) {
	key := soaksPrefix + site
	partitions, err := h.indexed(ctx, key)
	if err != nil {
		return nil, fmt.Errorf("looking up the followers of %s: %w", site, err)
	}
	var all state.SoakRequests
	for _, pk := range partitions {
		err := h.db.Query(ctx, table.Span{Partition: pk, Prefix: key}, func(i table.Item) error {
			var requests state.SoakRequests
			usable := i.Text("sk") == key && i.Decode(&requests) == nil
			if !usable {
				return nil
			}
			for _, r := range requests {
				_, r.From.Site, _ = strings.Cut(pk, "/")
				all = append(all, r)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// soaks writes an item for each site that is followed, and removes those of the sites that were.
func (p *Publisher) soaks(ctx context.Context, requests state.SoakRequests, followed []string, at time.Time) error {
	sites := requests.Sites()
	for _, site := range sites {
		i := table.DataItem(p.pk, soaksPrefix+site, requests.To(site))
		i["site"] = table.Text(soaksPrefix + site)
		if err := p.put(ctx, i, at); err != nil {
			return err
		}
	}
	for _, site := range followed {
		if slices.Contains(sites, site) {
			continue
		}
		if err := p.db.Delete(ctx, p.pk, soaksPrefix+site, table.NotNewer(at)); err != nil {
			return err
		}
	}
	return nil
}
