package hub

import (
	"slices"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/store"
)

func TestAnUnreadableRowHidesNoOtherSite(t *testing.T) {
	for _, sk := range []string{siteKey, "groups/prod/web", "notices/x"} {
		for name, bad := range unreadable(theirAccount+"/live", sk) {
			t.Run(name+" in "+sk, func(t *testing.T) {
				f := newHubFixture(t)
				f.sweep(0, found(running(web, "a")))
				f.plant(bad)
				sites, err := f.Sites(t.Context())
				if !slices.ContainsFunc(sites, func(s Site) bool { return s.Name == "test" && len(s.Clusters["prod"].Groups) == 1 }) {
					t.Errorf("the site test is hidden: %v", err)
				}
			})
		}
	}
}

func TestAnOlderSweepDoesNotDeleteANewerRow(t *testing.T) {
	f := newHubFixture(t)
	f.sweep(2*time.Minute, found(running(web, "a"), running(web2, "a")))
	f.sweep(time.Minute, found(running(web, "a")))
	f.expect("the cluster", "prod", "web on a at 2m0s", "web-2 on a at 2m0s", "listed at 2m0s")
}

func TestAnOlderLookIsNotVouchedForByANewerHeartbeat(t *testing.T) {
	f := newHubFixture(t)
	f.sweep(0, found(running(web, "a")))
	f.sweep(5*time.Minute, found(running(web, "a")))
	simtest.Must(t, f.site.Group(t.Context(), running(web, "b"), at(4*time.Minute)))
	f.expect("the cluster", "prod", "web on a at 5m0s", "listed at 5m0s")
}

func TestAnUnreadRowAgesFromItsLastHeartbeat(t *testing.T) {
	f := newHubFixture(t)
	f.sweep(0, found(running(web, "a")))
	f.sweep(10*time.Hour, found(running(web, "a")))
	f.sweep(10*time.Hour+5*time.Minute, map[string]ClusterReport{"prod": {Unread: []string{"web"}}})
	f.expect("the cluster", "prod", "web on a at 10h0m0s", "listed at 10h5m0s")
}

func TestASiteGetsOverItsOwnUnreadableItem(t *testing.T) {
	for name, bad := range unreadable(ourPartition, siteKey) {
		t.Run(name, func(t *testing.T) {
			f := newHubFixture(t)
			f.plant(bad)
			simtest.Must(t, claim(t, f.site, at(day)))
		})
	}
}

func TestAnUnreadableNoticeStopsNoCopy(t *testing.T) {
	for name, bad := range unreadable(ourPartition, noticesPrefix+store.NoticeKey(notice.Notice{Time: at(0), ID: "x"})) {
		t.Run(name, func(t *testing.T) {
			f := newHubFixture(t)
			f.plant(bad)
			simtest.Must(t, f.site.CopyChanges(t.Context(), store.New(f.account.AWS, f.account.Table)))
		})
	}
}

func TestASweepReplacesARowThatHasNoTime(t *testing.T) {
	f := newHubFixture(t)
	f.plant(unreadable(ourPartition, "groups/prod/web")["garbage"])
	f.sweep(0, found(running(web, "a")))
	f.expect("the cluster", "prod", "web on a at 0s", "listed at 0s")
}
