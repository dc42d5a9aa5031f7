package dispatch

import (
	"context"
	"slices"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/hub"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/observe"
	"github.com/nodetend/nodetend/internal/settings"
)

// publishGroup tells the hub of a group that has just changed. The next sweep makes up for a failure.
func (v *visit) publishGroup(ctx context.Context, name string) {
	ref, err := group.ParseRef(name)
	if err != nil || v.publisher == nil {
		return
	}
	row, found, err := v.hubRow(ctx, ref)
	if found {
		err = v.publisher.Group(ctx, row, v.began)
	}
	if err != nil {
		v.log.WarnContext(ctx, "not reported to the hub until the next sweep", "group", name, "error", err)
	}
}

// publishClusters tells the hub what a look has read. It comes after the groups' own work, which a hub must never hold up.
func (v *visit) publishClusters(ctx context.Context, clusters []string) {
	if v.publisher == nil {
		return
	}
	blocks, err := v.blocksInForce(ctx)
	reports := map[string]hub.ClusterReport{}
	for _, cluster := range clusters {
		if err == nil && !v.outOfTime(ctx) && v.look.Involves(ctx, cluster) {
			reports[cluster] = v.clusterReport(ctx, cluster, blocks)
		}
	}
	if len(reports) > 0 {
		err = v.publisher.Clusters(ctx, reports, v.began)
	}
	v.noteHubFailure(ctx, err)
}

// publishSite tells the hub of the site as a whole.
func (v *visit) publishSite(ctx context.Context, survey observe.Inventory) {
	if v.publisher == nil {
		return
	}
	blocks, err := v.blocksInForce(ctx)
	if err == nil {
		fleet, _ := v.look.Fleet(ctx) // The blocks came from it.
		site := hub.SiteRow{At: v.began, Blocks: blocks}
		for _, channel := range survey.Records.Channels() {
			site.Releases = append(site.Releases, fleet.History(channel))
		}
		err = v.publisher.Site(ctx, site, survey.Clusters, survey.Unlisted == nil)
	}
	if err == nil {
		err = v.publisher.CopyChanges(ctx, v.Store)
	}
	v.noteHubFailure(ctx, err)
}

func (v *visit) noteHubFailure(ctx context.Context, err error) {
	if err == nil {
		return
	}
	v.log.WarnContext(ctx, "the sweep is not reported to the hub", "error", err)
	// The followers tell of an outage that lasts. Only this site can tell what it is doing wrong.
	if !cloud.Transient(err) {
		v.hubTrouble = cloud.Brief(err)
	}
}

func (v *visit) blocksInForce(ctx context.Context) ([]release.Block, error) {
	fleet, err := v.look.Fleet(ctx)
	return slices.DeleteFunc(slices.Clone(fleet.Blocks), func(b release.Block) bool { return !b.InForce() }), err
}

func (v *visit) clusterReport(ctx context.Context, cluster string, blocks []release.Block) hub.ClusterReport {
	refs, err := v.look.Members(ctx, cluster)
	defaults, _ := v.look.Settings(ctx, group.ClusterScope(cluster)) // Members has met any error.
	report := hub.ClusterReport{
		Incomplete: err != nil || defaults.Unreadable(settings.Enroll) != "",
		Blocks:     slices.DeleteFunc(slices.Clone(blocks), func(b release.Block) bool { return b.Leader.Cluster != cluster }),
	}
	for _, ref := range slices.DeleteFunc(refs, group.Ref.IsScope) {
		err := v.contain(ctx, ref, func() error {
			row, found, err := v.hubRow(ctx, ref)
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

// hubRow reads a group's row, and stores the blocks that its alarms have set. No follower here may ever ask, and CloudWatch forgets.
func (v *visit) hubRow(ctx context.Context, ref group.Ref) (row hub.GroupRow, found bool, err error) {
	row, found, err = v.look.HubRow(ctx, ref)
	if !found {
		return row, false, err
	}
	fleet, _ := v.look.Fleet(ctx) // HubRow has read it.
	for _, block := range row.Stage.Blocks {
		if slices.Contains(fleet.Blocks, block) {
			continue
		}
		if err := v.Store.SaveBlock(ctx, block); err != nil {
			return row, false, err
		}
	}
	return row, true, nil
}
