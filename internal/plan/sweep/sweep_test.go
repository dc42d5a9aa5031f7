package sweep

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/state"
)

func at(seconds int) time.Time { return simtest.Start.Add(time.Duration(seconds) * time.Second) }

// request is for clusters a, b, c and so on, whose last looks took these calls, at 10 a second.
func request(now int, calls ...int) Booking {
	r := Booking{Now: at(now), Rate: 10, Summaries: map[string]state.SweepSummary{}}
	for i, n := range calls {
		name := string(rune('a' + i))
		r.Clusters, r.Summaries[name] = append(r.Clusters, name), state.SweepSummary{Calls: n}
	}
	return r
}

func urgent(now int, cluster string) Booking {
	r := request(now, 100, 100, 100)
	r.Clusters, r.Urgent = []string{cluster}, true
	return r
}

func TestBook(t *testing.T) {
	three := func(now int) Booking { return request(now, 100, 100, 100) }
	for name, c := range map[string]struct {
		requests []Booking
		want     string // the parts of the last
	}{
		"each waits for the calls before it":    {[]Booking{request(0, 100, 50, 100)}, "[a] 0s [b] 10s [c] 15s "},
		"small clusters go together":            {[]Booking{request(0, 20, 20, 20, 1, 1, 1, 1, 1)}, "[a b] 0s [c d e f g] 4s [h] 6.4s "},
		"a new cluster is taken to be full":     {[]Booking{request(0, 0, 0)}, "[a] 0s [b] 3.1s "},
		"a look to come is not booked again":    {[]Booking{three(0), three(12)}, "[a] 30s [b] 40s "},
		"a sweep that has ended leaves no debt": {[]Booking{three(0), three(300)}, "[a] 5m0s [b] 5m10s [c] 5m20s "},
		"SQS waits only 15 minutes":             {[]Booking{request(0, 9000, 10, 100)}, "[a] 0s [b] 15m0s "},
		"what was left out goes first":          {[]Booking{request(0, 9010, 100), request(1000, 9010, 100)}, "[b] 16m40s [a] 16m50s "},
		"an edit goes ahead of the sweep":       {[]Booking{three(0), urgent(1, "c")}, "[c] 1s "},
		"a second edit does not":                {[]Booking{three(0), urgent(1, "c"), urgent(2, "a")}, "[a] 30s "},
		"nor if its look comes sooner anyway":   {[]Booking{three(0), urgent(1, "c"), urgent(2, "b")}, ""},
	} {
		var agenda state.Agenda
		var parts []Part
		for _, r := range c.requests {
			agenda, parts = Book(agenda, r)
		}
		got := ""
		for _, p := range parts {
			got += fmt.Sprint(p.Clusters, " ", p.Due.Sub(at(0)), " ")
		}
		simtest.Equal(t, name, got, c.want)
	}
}

func TestASweepWithTimeToSpareGoesAtDownToHalfTheRate(t *testing.T) {
	for within, want := range map[int]float64{0: 10, 5: 10, 30: 15, 600: 20} {
		r := request(0, 100, 100)
		r.Within = time.Duration(within) * time.Second
		_, parts := Book(state.Agenda{}, r)
		simtest.Equal(t, fmt.Sprint("the second cluster's wait, within ", r.Within), parts[1].Due.Sub(r.Now).Seconds(), want)
	}
}

func TestASlowSweepLeavesOutNoClusterThatTheRateHasRoomFor(t *testing.T) {
	for _, calls := range []int{100, 250, 300, 450} {
		r := request(0, slices.Repeat([]int{calls}, 20)...)
		r.Within = 20 * time.Minute
		_, parts := Book(state.Agenda{}, r)
		simtest.Equal(t, fmt.Sprint("the clusters that are booked, at ", calls, " calls each"), len(parts), 20)
	}
}

func TestTheSweepGivesWayToExecutions(t *testing.T) {
	r := request(0, 100, 100)
	r.Summaries["a"] = state.SweepSummary{Calls: 100, Running: 3}
	_, parts := Book(state.Agenda{}, r)
	simtest.Equal(t, "the wait for the second cluster", parts[1].Due.Sub(r.Now), 11500*time.Millisecond)
}

func TestAPartHasItsOwnLeadersAndTheFleetsSlots(t *testing.T) {
	r := request(0, 100, 100)
	r.Summaries["a"], r.Summaries["b"] = state.SweepSummary{Calls: 100, Slots: 2}, state.SweepSummary{Calls: 100, Slots: 3}
	r.Leaders = []group.Ref{{Cluster: "b", Name: "canary"}}
	_, parts := Book(state.Agenda{}, r)
	simtest.Equal(t, "the leaders", [][]group.Ref{parts[0].Leaders, parts[1].Leaders}, [][]group.Ref{nil, r.Leaders})
	simtest.Equal(t, "the slots", parts[0].Slots, 5)
}

// However often sweeps are asked for, they keep to the rate, and no cluster is starved.
func TestAnyRunOfSweepsKeepsToTheRate(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		calls := make([]int, 1+random.IntN(26))
		for i := range calls {
			calls[i] = 1 + random.IntN(200)
		}
		var agenda state.Agenda
		var free time.Time
		looked := map[string]time.Time{}
		for now := 0; now < 3600; now += random.IntN(300) {
			r, before := request(now, calls...), maps.Clone(agenda.Due)
			booked, parts := Book(agenda, r)
			simtest.Equal(t, "the agenda that was given", agenda.Due, before)
			for _, p := range parts {
				if p.Due.Before(free) || p.Due.Before(r.Now) {
					t.Fatalf("seed %d: %v is due at %v, before %v", seed, p.Clusters, p.Due, free)
				}
				free = p.Due
				for _, cluster := range p.Clusters {
					free, looked[cluster] = free.Add(time.Duration(r.Summaries[cluster].Calls)*99*time.Millisecond), p.Due
				}
			}
			if agenda = booked; slices.ContainsFunc(r.Clusters, func(cluster string) bool { return looked[cluster].Before(r.Now) }) {
				t.Fatalf("seed %d: a cluster has no look after the sweep at %v: %v", seed, r.Now, looked)
			}
		}
	}
}

func TestALookThatDidNotComeLeavesItsGroupsUnserved(t *testing.T) {
	agenda := state.Agenda{Due: map[string]time.Time{"a": at(100)}}
	for name, c := range map[string]struct {
		cluster   string
		last      state.SweepSummary
		now, want int
	}{
		"it came":            {"a", state.SweepSummary{At: at(103), Groups: 7, Unserved: 1}, 300, 1},
		"it did not":         {"a", state.SweepSummary{At: at(0), Groups: 7}, 300, 7},
		"it may yet":         {"a", state.SweepSummary{At: at(0), Groups: 7}, 110, 0},
		"none ever has":      {"a", state.SweepSummary{}, 300, 1},
		"none was asked for": {"b", state.SweepSummary{}, 300, 0},
	} {
		simtest.Equal(t, name, Checked(agenda, c.cluster, c.last, at(c.now)).Unserved, c.want)
	}
}

func TestTheNextBookingDoesNotHideALookThatDidNotCome(t *testing.T) {
	agenda, _ := Book(state.Agenda{}, request(0, 1000, 1000))
	agenda, _ = Book(agenda, request(300, 1000, 1000))
	simtest.Equal(t, "if the first look failed", Checked(agenda, "b", state.SweepSummary{Groups: 7}, at(301)).Unserved, 7)
	simtest.Equal(t, "if it came", Checked(agenda, "b", state.SweepSummary{At: at(103), Groups: 7}, at(301)).Unserved, 0)

	agenda, _ = Book(agenda, request(600, 1000))
	simtest.Equal(t, "if the cluster has gone", Checked(agenda, "b", state.SweepSummary{Groups: 7}, at(601)).Unserved, 0)
}

func TestSummariesAddUp(t *testing.T) {
	leader := group.Ref{Cluster: "dev", Name: "web"}
	var total state.SweepSummary
	total.Add(state.SweepSummary{
		Groups: 2, Seconds: 9, Behind: 1, Oldest: at(50), States: map[string]int{"idle": 2}, Leaders: []group.Ref{leader},
	})
	total.Add(state.SweepSummary{Groups: 1, Unserved: 1})
	total.Add(state.SweepSummary{
		Groups: 2, Seconds: 4, NeedPerson: 1, Oldest: at(20), States: map[string]int{"idle": 1, "short": 1}, Leaders: []group.Ref{leader},
	})
	simtest.Equal(t, "the total", total, state.SweepSummary{
		Groups: 5, Seconds: 9, Unserved: 1, NeedPerson: 1, Behind: 1, Oldest: at(20),
		States: map[string]int{"idle": 3, "short": 1}, Leaders: []group.Ref{leader},
	})
}
