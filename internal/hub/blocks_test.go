package hub

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

func TestASiteWithTooManyBlocksStillReportsEveryBlockedBuild(t *testing.T) {
	f, now := newHubFixture(t), time.Now().UTC()
	oldest := release.Block{Leader: web, Build: "20250101", Fired: now.Add(-300 * day)}
	blocks := []release.Block{oldest}
	for i := range 4000 {
		leader := group.Ref{Cluster: "prod", Name: fmt.Sprint("web-", i)}
		blocks = append(blocks, release.Block{Leader: leader, Build: "20260304", Release: "1.33.8-20260304", Alarm: "5xx", Fired: now})
	}
	simtest.Equal(t, "whether they pass an item's limit", size(blocks) > 400<<10, true)
	simtest.Must(t, f.site.Clusters(t.Context(), map[string]ClusterReport{"prod": {Blocks: blocks}}, now))
	simtest.Must(t, f.site.Site(t.Context(), SiteRow{At: now, Blocks: blocks}, []string{"prod"}, true))
	sites, err := f.Sites(t.Context())
	simtest.Must(t, err)
	for _, published := range [][]release.Block{sites[0].Blocks, sites[0].Clusters["prod"].Heartbeat.Blocks} {
		simtest.Equal(t, "whether they fit", size(published) <= largestBody, true)
		for _, build := range []string{"20250101", "20260304"} {
			listed := slices.ContainsFunc(published, func(b release.Block) bool { return b.Build == build })
			simtest.Equal(t, "whether one is on "+build, listed, true)
		}
	}
}
