package sweep

import (
	"context"
	"slices"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/hub"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/store"
)

// publishClusters tells the hub what a look has read. It comes after the groups' own work, which a hub must never hold up.
func (p *pass) publishClusters(ctx context.Context, clusters []string) {
	if p.Publisher == nil {
		return
	}
	blocks, err := p.blocksInForce(ctx)
	reports := map[string]hub.ClusterReport{}
	for _, cluster := range clusters {
		if err == nil && !p.OutOfTime(ctx) && p.View.Involves(ctx, cluster) {
			reports[cluster] = p.clusterReport(ctx, cluster, blocks)
		}
	}
	if len(reports) > 0 {
		err = p.Publisher.Clusters(ctx, reports, p.Began)
	}
	p.noteHubFailure(ctx, err)
}

// publishSite tells the hub of the site as a whole.
func (p *pass) publishSite(ctx context.Context, inventory observe.Inventory, stored store.Sweeps) {
	if p.Publisher == nil {
		return
	}
	blocks, err := p.blocksInForce(ctx)
	if err == nil {
		fleet, _ := p.View.Fleet(ctx) // The blocks came from it.
		site := hub.SiteRow{At: p.Began, Blocks: blocks, Soaks: stored.LocalSoaks()}
		for _, channel := range inventory.Records.Channels() {
			site.Releases = append(site.Releases, fleet.History(channel))
		}
		err = p.Publisher.Site(ctx, site, inventory.Clusters, inventory.Unlisted == nil)
	}
	if err == nil {
		err = p.copySoaks(ctx, stored)
	}
	if err == nil {
		err = p.Publisher.CopyChanges(ctx, p.Store)
	}
	p.noteHubFailure(ctx, err)
}

// copySoaks stores what followers at other sites need. While the hub is down the last copy stands, until its requests lapse.
func (p *pass) copySoaks(ctx context.Context, stored store.Sweeps) error {
	requests, err := p.View.Hub.SoakRequests(ctx, p.View.Site)
	requests = slices.DeleteFunc(requests, func(r state.SoakRequest) bool { return !r.Stands(p.Now()) })
	if err != nil || len(requests)+len(stored.RemoteSoaks) == 0 {
		return err
	}
	return p.Store.SaveRemoteSoaks(ctx, requests)
}

func (p *pass) noteHubFailure(ctx context.Context, err error) {
	if err == nil {
		return
	}
	p.Log.WarnContext(ctx, "the sweep is not reported to the hub", "error", err)
	// The followers tell of an outage that lasts. Only this site can tell what it is doing wrong.
	if cloud.Transient(err) {
		p.stack.HubDown = true
	} else {
		p.stack.HubRefusal = cloud.Brief(err)
	}
}

func (p *pass) blocksInForce(ctx context.Context) ([]release.Block, error) {
	fleet, err := p.View.Fleet(ctx)
	return slices.DeleteFunc(slices.Clone(fleet.Blocks), func(b release.Block) bool { return !b.InForce() }), err
}

func (p *pass) clusterReport(ctx context.Context, cluster string, blocks []release.Block) hub.ClusterReport {
	refs, err := p.View.Members(ctx, cluster)
	defaults, _ := p.View.Settings(ctx, group.ClusterScope(cluster)) // Members has met any error.
	report := hub.ClusterReport{
		Incomplete: err != nil || defaults.Unreadable(settings.Enroll) != "",
		Blocks:     slices.DeleteFunc(slices.Clone(blocks), func(b release.Block) bool { return b.Leader.Cluster != cluster }),
	}
	for _, ref := range slices.DeleteFunc(refs, group.Ref.IsScope) {
		err := p.Contain(ctx, ref, func() error {
			row, found, err := p.HubRow(ctx, ref)
			if found {
				report.Groups = append(report.Groups, row)
			}
			return err
		})
		if err != nil {
			report.Unread = append(report.Unread, ref.Name)
		}
	}
	return report
}
