package stage

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// A site reports with each sweep. A report is of no use once it has missed three.
const (
	ReportEvery = 5 * time.Minute
	ReportLife  = 15 * time.Minute
)

// Silence is an earlier stage at another site, of which there is no report that can be used.
type Silence struct {
	Why string
	// Since is the time of its last report, if that is known.
	Since time.Time
}

// Unheard returns the first Silence in any earlier stage, or nil. A stage further up counts, since it may have blocked the build.
func (f Follower) Unheard() *Silence {
	earlier, _ := f.earlier()
	for _, r := range slices.Insert(earlier, 0, f.self) {
		for _, ref := range slices.Concat(r.After, f.leaders(r)) {
			if s := f.silence(ref); s != nil {
				return s
			}
		}
	}
	return nil
}

func (f Follower) silence(ref group.Ref) *Silence {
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
		return &Silence{Why: fmt.Sprintf("the earlier stage %v is at another site, and this stack has no HubTableArn", ref)}
	case cluster.Trouble != "":
		return &Silence{Why: fmt.Sprintf("the report of %v can't be read from the hub: %s", ref, cluster.Trouble)}
	case at.IsZero():
		return &Silence{Why: fmt.Sprintf("the hub has no report of %v; check the name, and that the group is enrolled there", ref)}
	case f.now.Sub(at) > ReportLife:
		return &Silence{Why: fmt.Sprintf("the last report of %v is from %s", ref, phrase.Clock(at)), Since: at}
	}
	return nil
}
