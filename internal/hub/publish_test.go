package hub

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/smithy-go/middleware"

	"github.com/nodetend/nodetend/internal/cloud/table"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/store"
	"github.com/nodetend/nodetend/test/conformance/account"
)

const (
	ourAccount, theirAccount = "111122223333", "444455556666"
	ourPartition             = ourAccount + "/test"

	day = 24 * time.Hour
)

var (
	web   = group.Ref{Cluster: "prod", Name: "web"}
	web2  = group.Ref{Cluster: "prod", Name: "web-2"}
	webEU = group.Ref{Cluster: "prod-eu", Name: "web"}
)

// hubFixture is a hub, with the publisher of the site test.
type hubFixture struct {
	*Hub
	t       *testing.T
	account account.Account
	site    *Publisher
	// written has the sort key of each write. beforeWrite, if set, may refuse one.
	written     []string
	beforeWrite func(sk string) error
}

func newHubFixture(t *testing.T) *hubFixture {
	t.Helper()
	f := &hubFixture{t: t, account: account.New(t)}
	cfg := f.account.AWS.Copy()
	cfg.APIOptions = append(cfg.APIOptions, func(s *middleware.Stack) error {
		return s.Initialize.Add(middleware.InitializeMiddlewareFunc("noteWrite", f.noteWrite), middleware.Before)
	})
	var err error
	f.Hub, err = New(cfg, f.account.NewHub(t))
	simtest.Must(t, err)
	f.site = f.Publisher(ourAccount, "test", "first")
	return f
}

func (f *hubFixture) noteWrite(
	ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
) (out middleware.InitializeOutput, metadata middleware.Metadata, err error) {
	var sk string
	switch call := in.Parameters.(type) {
	case *dynamodb.PutItemInput:
		sk = table.Item(call.Item).Text("sk")
	case *dynamodb.DeleteItemInput:
		sk = table.Item(call.Key).Text("sk")
	default:
		return next.HandleInitialize(ctx, in)
	}
	if f.beforeWrite != nil {
		if err := f.beforeWrite(sk); err != nil {
			return out, metadata, err
		}
	}
	f.written = append(f.written, sk)
	return next.HandleInitialize(ctx, in)
}

func at(since time.Duration) time.Time { return simtest.Start.Add(since) }

func running(ref group.Ref, release string) GroupRow {
	return GroupRow{Stage: decision.StageReport{Group: ref}, Status: status.Group{Group: ref, Running: release}}
}

// found is what a sweep reports if it can read everything.
func found(rows ...GroupRow) map[string]ClusterReport {
	clusters := map[string]ClusterReport{}
	for _, row := range rows {
		name := row.Stage.Group.Cluster
		clusters[name] = ClusterReport{Groups: append(clusters[name].Groups, row)}
	}
	return clusters
}

// publish makes the writes of a sweep's parts, and then those of the sweep itself.
func publish(t *testing.T, p *Publisher, at time.Time, clusters map[string]ClusterReport, complete bool) error {
	t.Helper()
	if err := p.Clusters(t.Context(), clusters, at); err != nil {
		return err
	}
	return p.Site(t.Context(), SiteRow{At: at}, slices.Sorted(maps.Keys(clusters)), complete)
}

func claim(t *testing.T, p *Publisher, at time.Time) error {
	t.Helper()
	return p.Clusters(t.Context(), nil, at)
}

// sweep publishes all of the site's clusters, and returns what that wrote.
func (f *hubFixture) sweep(since time.Duration, clusters map[string]ClusterReport) []string {
	f.t.Helper()
	f.written = nil
	simtest.Must(f.t, publish(f.t, f.site, at(since), clusters, true))
	return f.written
}

// plant writes an item as it is, past the publisher.
func (f *hubFixture) plant(i table.Item) {
	f.t.Helper()
	_, err := f.db.Put(f.t.Context(), i, table.Condition{})
	simtest.Must(f.t, err)
}

// expect compares what a follower learns of a cluster: each group's release and how fresh that is, and how fresh the list is.
func (f *hubFixture) expect(what, name string, want ...string) {
	f.t.Helper()
	cluster, err := f.Cluster(f.t.Context(), ourPartition, name)
	simtest.Must(f.t, err)
	var got []string
	for _, row := range cluster.Groups {
		got = append(got, fmt.Sprintf("%s on %s at %v", row.Stage.Group.Name, row.Status.Running, row.Stage.At.Sub(simtest.Start)))
	}
	if listed := cluster.Listed(); !listed.IsZero() {
		got = append(got, fmt.Sprintf("listed at %v", listed.Sub(simtest.Start)))
	}
	simtest.Equal(f.t, what, got, want)
}

func (f *hubFixture) partitions(site string) []string {
	f.t.Helper()
	f.account.Settle()
	keys, err := f.Partitions(f.t.Context(), site)
	simtest.Must(f.t, err)
	return keys
}

// sites names each site with its clusters.
func (f *hubFixture) sites() (names []string) {
	f.t.Helper()
	sites, err := f.Sites(f.t.Context())
	simtest.Must(f.t, err)
	for _, s := range sites {
		names = append(names, fmt.Sprintf("%s/%s %v", s.Account, s.Name, slices.Sorted(maps.Keys(s.Clusters))))
	}
	return names
}

func TestAnUnchangedGroupCostsNoWriteUntilItsRowIsRenewed(t *testing.T) {
	f := newHubFixture(t)
	f.sweep(0, found(running(web, "a"), running(web2, "a")))
	changed := found(running(web, "b"), running(web2, "a"))
	simtest.Equal(t, "the writes for a change", f.sweep(time.Hour, changed), []string{"groups/prod/web", "groups/prod/#", "#site"})
	simtest.Equal(t, "the writes for none", f.sweep(2*time.Hour, changed), []string{"groups/prod/#", "#site"})
	f.expect("the cluster", "prod", "web on b at 2h0m0s", "web-2 on a at 2h0m0s", "listed at 2h0m0s")
	simtest.Equal(t, "the writes a day later", f.sweep(day+time.Minute, changed), []string{"groups/prod/web-2", "groups/prod/#", "#site"})
}

func TestTheHeartbeatVouchesOnlyForWhatWasRead(t *testing.T) {
	for name, test := range map[string]struct {
		report ClusterReport
		want   []string
	}{
		"unread":         {ClusterReport{Unread: []string{"web-2"}}, []string{"web on a at 5m0s", "web-2 on a at 0s", "listed at 5m0s"}},
		"unread, no row": {ClusterReport{Unread: []string{"web-2", "new"}}, []string{"web on a at 5m0s", "web-2 on a at 0s"}},
		"incomplete":     {ClusterReport{Incomplete: true}, []string{"web on a at 5m0s", "web-2 on a at 0s"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newHubFixture(t)
			f.sweep(0, found(running(web, "a"), running(web2, "a")))
			test.report.Groups = []GroupRow{running(web, "a")}
			f.sweep(5*time.Minute, map[string]ClusterReport{"prod": test.report})
			f.expect("the cluster", "prod", test.want...)
		})
	}
}

func TestASweepThatFailsHalfwayVouchesForNothing(t *testing.T) {
	for _, refused := range []string{"groups/prod/web", "groups/prod/web-2"} {
		f := newHubFixture(t)
		f.sweep(0, found(running(web, "a"), running(web2, "a")))
		f.beforeWrite = refusing(refused)
		simtest.Mentions(t, publish(t, f.site, at(time.Hour), found(running(web, "b")), true), "outage")
		cluster, err := f.Cluster(t.Context(), ourPartition, "prod")
		simtest.Must(t, err)
		simtest.Equal(t, "the heartbeat after a failure at "+refused, cluster.Heartbeat.At, at(0))
	}
}

func refusing(refused string) func(string) error {
	return func(sk string) error {
		if sk == refused {
			return errors.New("outage")
		}
		return nil
	}
}

func TestAnOlderLookDoesNotOverwriteANewerRow(t *testing.T) {
	f := newHubFixture(t)
	f.sweep(time.Minute, found(running(web, "a")))
	simtest.Must(t, f.site.Group(t.Context(), running(web, "c"), at(4*time.Minute)))
	simtest.Must(t, f.site.Group(t.Context(), running(web, "b"), at(3*time.Minute)))
	f.expect("after a late event", "prod", "web on c at 4m0s", "listed at 1m0s")
	f.sweep(2*time.Minute, found(running(web, "a")))
	f.expect("after a slow sweep", "prod", "web on c at 4m0s", "listed at 2m0s")
	f.sweep(0, found(running(web, "a")))
	f.expect("after a slower one", "prod", "web on c at 4m0s", "listed at 2m0s")
}

func TestTheRowsOfWhatIsDeletedGo(t *testing.T) {
	f := newHubFixture(t)
	f.sweep(0, found(running(web, "a"), running(web2, "a"), running(webEU, "a")))

	simtest.Must(t, publish(t, f.site, at(time.Minute), found(running(web, "a")), false))
	f.expect("a cluster that has lost a group", "prod", "web on a at 1m0s", "listed at 1m0s")
	f.expect("a cluster that an incomplete list lacks", "prod-eu", "web on a at 0s", "listed at 0s")

	f.sweep(2*time.Minute, found(running(web, "a")))
	f.expect("a cluster that a complete list lacks", "prod-eu")
	simtest.Equal(t, "the sites", f.sites(), []string{ourPartition + " [prod]"})
}

func TestASitesNameIsHeldByTheStackThatReports(t *testing.T) {
	f := newHubFixture(t)
	second := f.Publisher(ourAccount, "test", "second")
	simtest.Must(t, claim(t, second, at(0)))
	f.sweep(0, nil)
	simtest.Must(t, claim(t, f.site, at(time.Minute)))
	simtest.Mentions(t, claim(t, second, at(condition.ReportLife-time.Second)), "the stack first is reporting as test")

	// A stack that has been deleted gives its name up by falling silent.
	simtest.Must(t, claim(t, second, at(condition.ReportLife)))
	simtest.Must(t, publish(t, second, at(condition.ReportLife), nil, true))
	simtest.Mentions(t, claim(t, f.site, at(condition.ReportLife)), "the stack second is reporting as test")
}

func TestASiteIsFoundOnlyByItsKey(t *testing.T) {
	f := newHubFixture(t)
	simtest.Equal(t, "the keys before a report", f.partitions("test"), nil)
	f.sweep(0, found(running(web, "a")))
	forged := table.DataItem(theirAccount+"/latest", siteKey, SiteRow{})
	forged["site"] = table.Text("test")
	f.plant(forged)
	simtest.Equal(t, "the keys with a forged attribute", f.partitions("test"), []string{ourPartition})

	simtest.Must(t, publish(t, f.Publisher(theirAccount, "test", "first"), at(0), found(running(webEU, "b")), true))
	simtest.Equal(t, "the keys with one name in two accounts", f.partitions("test"), []string{ourPartition, theirAccount + "/test"})
	want := []string{theirAccount + "/latest []", ourPartition + " [prod]", theirAccount + "/test [prod-eu]"}
	simtest.Equal(t, "the sites", f.sites(), want)
}

func TestChangesAreCopiedOnceHoweverLongTheOutage(t *testing.T) {
	f := newHubFixture(t)
	own := store.New(f.account.AWS, f.account.Table)
	end := func(since time.Duration) (sk string) {
		n := notice.New(at(since), web, notice.UpdateFinished, since.String()).About(notice.NodeChange{Outcome: notice.Finished})
		simtest.Must(t, own.AddHistory(t.Context(), n))
		return noticesPrefix + store.NoticeKey(n)
	}
	copied := func() []string {
		f.written = nil
		simtest.Must(t, f.site.CopyChanges(t.Context(), own))
		return f.written
	}
	early := []string{end(0), end(2 * day)}
	simtest.Equal(t, "the first copies", copied(), early)

	missed := []string{end(3 * day), end(40 * day), end(100 * day), end(100*day + time.Hour)}
	f.beforeWrite = refusing(missed[1])
	simtest.Mentions(t, f.site.CopyChanges(t.Context(), own), "outage")
	f.beforeWrite = nil
	simtest.Equal(t, "the copies after a failure halfway", copied(), missed[1:])
	simtest.Equal(t, "the copies with nothing new", copied(), nil)

	late := end(100*day - time.Hour)
	simtest.Equal(t, "the copies of a notice that came behind newer ones", copied(), []string{late})

	sites, err := f.Sites(t.Context())
	simtest.Must(t, err)
	var messages []string
	for _, n := range sites[0].Changes {
		messages = append(messages, n.Message)
	}
	simtest.Equal(t, "the hub's changes", messages, []string{"0s", "48h0m0s", "72h0m0s", "960h0m0s", "2399h0m0s", "2400h0m0s", "2401h0m0s"})
}

// unreadable returns the two kinds of item that this release can't read.
func unreadable(pk, sk string) map[string]table.Item {
	later, garbage := table.DataItem(pk, sk, running(web, "x")), table.NewItem(pk, sk)
	later["v"], garbage["body"] = table.Number(table.Format+1), table.Text("{")
	return map[string]table.Item{"a later format": later, "garbage": garbage}
}

func TestAnUnreadableRowSpoilsOnlyItsClusterUntilTheNextSweep(t *testing.T) {
	for name, bad := range unreadable(ourPartition, "groups/prod-eu/web") {
		t.Run(name, func(t *testing.T) {
			f := newHubFixture(t)
			clusters := found(running(web, "a"), running(webEU, "a"))
			f.sweep(0, clusters)
			simtest.Must(t, f.site.put(t.Context(), bad, at(0)))
			_, err := f.Cluster(t.Context(), ourPartition, "prod-eu")
			simtest.Mentions(t, err, "groups/prod-eu/web")
			f.expect("another cluster", "prod", "web on a at 0s", "listed at 0s")

			f.sweep(time.Minute, clusters)
			f.expect("the cluster after a sweep", "prod-eu", "web on a at 1m0s", "listed at 1m0s")
		})
	}
}

func TestAKindOfItemFromALaterReleaseIsPassedOver(t *testing.T) {
	f := newHubFixture(t)
	f.sweep(0, found(running(web, "a")))
	f.plant(unreadable(ourPartition, "quotas/vcpu")["a later format"])
	simtest.Equal(t, "the sites", f.sites(), []string{ourPartition + " [prod]"})
}
