package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/cloud/table"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/test/conformance/account"
)

var (
	web   = group.Ref{Cluster: "prod", Name: "web"}
	web2  = group.Ref{Cluster: "prod", Name: "web-2"}
	webEU = group.Ref{Cluster: "prod-eu", Name: "web"}
	first = Lease{Owner: "first", Input: `{"n":1}`}
	other = Lease{Owner: "other", Input: `{"n":2}`}
)

// leased returns a store in which the first execution holds these groups.
func leased(t *testing.T, refs ...group.Ref) *Store {
	t.Helper()
	a := account.New(t)
	s := New(a.AWS, a.Table)
	for _, ref := range refs {
		simtest.Equal(t, "a free lease is taken", take(t, s, ref, first, ""), true)
	}
	return s
}

func take(t *testing.T, s *Store, ref group.Ref, lease Lease, from string) bool {
	t.Helper()
	taken, err := s.Take(t.Context(), ref, lease, from)
	simtest.Must(t, err)
	return taken
}

func read(t *testing.T, s *Store, ref group.Ref) Record {
	t.Helper()
	record, err := s.Group(t.Context(), ref)
	simtest.Must(t, err)
	return record
}

func fleet(t *testing.T, s *Store) Fleet {
	t.Helper()
	f, err := s.Fleet(t.Context())
	simtest.Must(t, err)
	return f
}

// subject is a small change of state.
func subject(name string) map[string]json.RawMessage {
	return (&state.State{Subject: state.Subject{Name: name}}).Changes(state.State{})
}

func wantContended(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, cloud.ErrContended) {
		t.Errorf("the error is %v, want ErrContended", err)
	}
}

func TestALeasePassesOnlyFromItsNamedOwner(t *testing.T) {
	s := leased(t, web)
	simtest.Equal(t, "taken from nobody", take(t, s, web, other, ""), false)
	simtest.Equal(t, "taken from a stranger", take(t, s, web, other, "stranger"), false)
	simtest.Equal(t, "a lease that has gone is taken from its owner", take(t, s, web2, other, first.Owner), false)
	simtest.Equal(t, "the first write is repeated", take(t, s, web, first, ""), true)
	simtest.Equal(t, "taken from its owner", take(t, s, web, other, first.Owner), true)
	simtest.Equal(t, "the hand-over is repeated", take(t, s, web, other, first.Owner), true)

	simtest.Equal(t, "the lease", read(t, s, web).Lease, &other)
	for owner, want := range map[string]bool{first.Owner: false, other.Owner: true} {
		holds, err := s.Holds(t.Context(), web, owner)
		simtest.Must(t, err)
		simtest.Equal(t, owner+" holds it", holds, want)
	}
}

func TestAPokeKeepsTheOwnerFromEnding(t *testing.T) {
	s := leased(t, web)
	edit := settings.Event{Name: "/nodetend/prod/web/min", At: simtest.Start}
	poke := func() bool {
		held, err := s.Poke(t.Context(), web, edit)
		simtest.Must(t, err)
		return held
	}
	simtest.Equal(t, "there is an owner", poke(), true)
	simtest.Equal(t, "the last edit", read(t, s, web).Lease.Event, edit)
	wantContended(t, s.Commit(t.Context(), web, first, Commit{Release: true}))

	simtest.Must(t, s.Commit(t.Context(), web, *read(t, s, web).Lease, Commit{Release: true}))
	simtest.Equal(t, "there is an owner", poke(), false)
	simtest.Equal(t, "the lease", read(t, s, web).Lease, nil)
}

func TestOnlyTheOwnerCommits(t *testing.T) {
	s := leased(t, web)
	wantContended(t, s.Commit(t.Context(), web, other, Commit{Changes: subject("theirs")}))
	simtest.Equal(t, "after a stranger's commit", read(t, s, web).State.Subject.Name, "")

	simtest.Must(t, s.Commit(t.Context(), web, first, Commit{Changes: subject("ours")}))
	stored := read(t, s, web).State
	simtest.Equal(t, "after the owner's", stored.Subject.Name, "ours")

	simtest.Must(t, s.Commit(t.Context(), web, first, Commit{Changes: new(state.State).Changes(stored)}))
	simtest.Equal(t, "after it is emptied", read(t, s, web).State.Subject.Name, "")
}

func TestOfTwoClaimsOnASlotOneStoresNothing(t *testing.T) {
	s := leased(t, web, web2, webEU)
	claim := func(ref group.Ref, seen int) error {
		return s.Commit(t.Context(), ref, first, Commit{Changes: subject("updating"), Shared: state.Shared{Slot: &seen}})
	}
	simtest.Must(t, claim(web, 0))
	wantContended(t, claim(web2, 0))
	simtest.Equal(t, "the loser's state", read(t, s, web2).State.Subject.Name, "")

	simtest.Must(t, claim(web2, 1))
	simtest.Must(t, claim(webEU, 0))
	records, err := s.Groups(t.Context(), "")
	simtest.Must(t, err)
	simtest.Equal(t, "claims", records.Claims, map[string]int{"prod": 2, "prod-eu": 1})
}

func TestNamesThatBeginAlikeStayApart(t *testing.T) {
	s := leased(t, web2, webEU)
	simtest.Equal(t, "the lease of prod/web", read(t, s, web).Lease, nil)
	for cluster, want := range map[string][]group.Ref{"prod": {web2}, "": {web2, webEU}} {
		records, err := s.Groups(t.Context(), cluster)
		simtest.Must(t, err)
		simtest.Equal(t, "the groups of "+cluster, slices.SortedFunc(maps.Keys(records.Groups), group.Ref.Compare), want)
	}
}

func TestGroupsReadsPastOneMegabyte(t *testing.T) {
	s := leased(t)
	const count = 8
	for i := range count {
		take(t, s, group.Ref{Cluster: "prod", Name: fmt.Sprint("group-", i)}, Lease{Owner: "first", Input: strings.Repeat("x", 200<<10)}, "")
	}
	records, err := s.Groups(t.Context(), "prod")
	simtest.Must(t, err)
	simtest.Equal(t, "groups", len(records.Groups), count)
}

func TestABaselineFromAnOldReadIsDropped(t *testing.T) {
	s := leased(t)
	save := func(seen Record, kubernetes string) string {
		simtest.Must(t, s.SaveBaseline(t.Context(), web, seen, state.Baseline{Channel: release.Channel{Kubernetes: kubernetes}}))
		return read(t, s, web).State.Baseline.Channel.Kubernetes
	}
	empty := read(t, s, web)
	simtest.Equal(t, "the first", save(empty, "1.31"), "1.31")
	simtest.Equal(t, "a second from the same read", save(empty, "1.32"), "1.31")
	fresh := read(t, s, web)
	simtest.Equal(t, "one from a new read", save(fresh, "1.33"), "1.33")
	simtest.Equal(t, "a second from that", save(fresh, "1.34"), "1.33")
}

func TestAnUnreadableItemStopsItsGroupAlone(t *testing.T) {
	s := leased(t, webEU)
	newer := table.DataItem(groupsPartition, groupKey(web, "subject"), state.Subject{})
	damaged := table.DataItem(groupsPartition, groupKey(web2, "subject"), 7)
	newer["v"] = table.Number(table.Format + 1)
	for _, i := range []table.Item{newer, damaged, table.DataItem(groupsPartition, groupKey(webEU, "unheard-of"), 7)} {
		_, err := s.db.Put(t.Context(), i, table.Condition{})
		simtest.Must(t, err)
	}
	records, err := s.Groups(t.Context(), "")
	simtest.Must(t, err)
	simtest.Mentions(t, records.Groups[web].Err, "this release of nodetend reads up to")
	simtest.Mentions(t, records.Groups[web2].Err, "reading the item prod/web-2/subject")
	simtest.Must(t, records.Groups[webEU].Err)
}

func TestTheFleetKeepsReleasesBlocksAndTheFallback(t *testing.T) {
	s := leased(t, web)
	channel := release.Channel{AMIType: "AL2023_x86_64_STANDARD", Kubernetes: "1.33"}
	history := release.History{Channel: channel}.Pointing(release.Release{Name: "1.33.8-20260304", Published: simtest.Start})
	block := release.Block{Leader: web, Build: "20260304", Alarm: "errors", Fired: simtest.Start}
	fallback := &state.ShrinkDisabled{Group: web, At: simtest.Start}
	want := Fleet{Releases: map[release.Channel]release.History{channel: history}, Blocks: []release.Block{block}, ShrinkDisabled: fallback}

	simtest.Must(t, s.SaveReleases(t.Context(), history))
	simtest.Must(t, s.Commit(t.Context(), web, first, Commit{Shared: state.Shared{Blocks: want.Blocks, ShrinkDisabled: fallback}}))
	simtest.Equal(t, "as stored", fleet(t, s), want)

	want.Blocks[0].Cleared, want.ShrinkDisabled = simtest.Start.Add(time.Hour), nil
	simtest.Must(t, s.SaveBlock(t.Context(), want.Blocks[0]))
	simtest.Must(t, s.EnableShrink(t.Context()))
	simtest.Equal(t, "once cleared", fleet(t, s), want)
}

func TestHistoryIsNewestFirstWithoutRepeats(t *testing.T) {
	s := leased(t)
	var notices []notice.Notice
	for _, after := range []time.Duration{time.Second, 500 * time.Millisecond, 0} { // as text, 0.5 sorts before 0
		notices = append(notices, notice.New(simtest.Start.Add(after), web, notice.Scaled, after.String()))
	}
	for _, n := range slices.Concat(notices, notices, []notice.Notice{notice.New(simtest.Start, web2, notice.Scaled, "")}) {
		simtest.Must(t, s.AddHistory(t.Context(), n))
	}
	for limit, want := range map[int][]notice.Notice{10: notices, 2: notices[:2], 0: nil} {
		got, err := s.History(t.Context(), web, limit)
		simtest.Must(t, err)
		simtest.Equal(t, fmt.Sprint("the latest ", limit), got, want)
	}
}

func TestCreatedDatesTheTable(t *testing.T) {
	s := leased(t)
	created, err := s.Created(t.Context())
	if err != nil || created.Before(simtest.Start) {
		t.Errorf("got %v, %v", created, err)
	}
	*s.db.Name = "absent"
	_, err = s.Created(t.Context())
	simtest.Equal(t, "the error for no table", simtest.Code(err), "ResourceNotFoundException")
}
