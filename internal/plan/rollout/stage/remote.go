package stage

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// ReportEvery is how often a site reports. A report is of no use once it has missed three, which is condition.ReportLife.
const ReportEvery = 5 * time.Minute

// Unreported finds an earlier stage at another site of which there is no report that can be used, or returns nil.
// A stage further up counts, since it may have blocked the build.
func (f Follower) Unreported() *condition.Condition {
	earlier, _ := f.earlier()
	for _, r := range slices.Insert(earlier, 0, f.self) {
		for _, ref := range slices.Concat(r.After, f.leaders(r)) {
			if s := f.noReport(ref); s != nil {
				return s
			}
		}
	}
	return nil
}

func (f Follower) noReport(ref group.Ref) *condition.Condition {
	if ref.Site == "" {
		return nil
	}
	cluster := f.facts.Remote(ref.Site, ref.Cluster)
	at := cluster.Listed
	if ref.Name != group.Every {
		at = f.report(ref).At
	}
	switch {
	case cluster.NoHub:
		return condition.NoReport.With("why", fmt.Sprintf("the earlier stage %v is at another site, and this stack has no HubTableArn", ref))
	case cluster.Trouble != "":
		return condition.NoReport.With("why", fmt.Sprintf("the report of %v can't be read from the hub: %s", ref, cluster.Trouble))
	case at.IsZero():
		return condition.NoReport.With("why",
			fmt.Sprintf("the hub has no report of %v; check the name, and that the group is enrolled there", ref))
	case f.now.Sub(at) > condition.ReportLife:
		return condition.NoReport.With("why", fmt.Sprintf("the last report of %v is from %s", ref, phrase.Clock(at))).From(at)
	}
	return nil
}
