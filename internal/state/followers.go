package state

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
)

// SoakRequestLife is how long a request counts after a sweep last saw it. It outlasts a few missed sweeps or a short outage
// of the hub, either of which would otherwise cost the followers a soak of days.
const SoakRequestLife = 2 * time.Hour

// SoakRequest is what some followers in one cluster need of their leaders. Sites publish it to the hub, so it only ever gains fields.
type SoakRequest struct {
	// From is the scope of the followers' cluster.
	From    group.Ref     `json:"from"`
	Leaders []group.Ref   `json:"leaders"`
	Soak    time.Duration `json:"soak"`
	// Runs is the followers' release, and Pin the only one that they would take, if they are pinned.
	Runs string `json:"runs"`
	Pin  string `json:"pin,omitempty"`
	// Refused are the newer builds that are denied or blocked for them.
	Refused []string  `json:"refused,omitempty"`
	Seen    time.Time `json:"seen"`
}

// Stands reports whether a sweep has seen the request lately.
func (r SoakRequest) Stands(now time.Time) bool { return now.Sub(r.Seen) < SoakRequestLife }

// Needs reports whether the followers would take a release from a leader once that has soaked it.
func (r SoakRequest) Needs(leader group.Ref, name string) bool {
	follows := slices.ContainsFunc(r.Leaders, func(named group.Ref) bool { return named.Covers(leader) })
	if !follows || release.Lists(r.Refused, name) {
		return false
	}
	if r.Pin != "" {
		return release.SameBuild(r.Pin, name) && !release.SameBuild(r.Runs, name)
	}
	return release.FamilyOf(r.Runs) == release.FamilyOf(name) && !release.NoNewer(name, r.Runs)
}

func (r SoakRequest) sameTerms(other SoakRequest) bool {
	return r.From == other.From && r.Soak == other.Soak && r.Runs == other.Runs && r.Pin == other.Pin && slices.Equal(r.Refused, other.Refused)
}

// SoakRequests are those of several followers.
type SoakRequests []SoakRequest

// With adds a request of the same look. Those that differ only in their leaders become one, which keeps the list short.
func (rs SoakRequests) With(r SoakRequest) SoakRequests {
	i := slices.IndexFunc(rs, r.sameTerms)
	if i < 0 {
		return append(rs, r)
	}
	rs[i].Leaders = slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(rs[i].Leaders, r.Leaders)), group.Ref.Compare))
	return rs
}

// Keeping adds what an earlier look found, for a look that may have missed a follower.
func (rs SoakRequests) Keeping(earlier SoakRequests, now time.Time) SoakRequests {
	for _, old := range earlier {
		renewed := slices.ContainsFunc(rs, func(r SoakRequest) bool { return r.sameTerms(old) && slices.Equal(r.Leaders, old.Leaders) })
		if old.Stands(now) && !renewed {
			rs = append(rs, old)
		}
	}
	return rs
}

// To returns the requests to the groups of one site, with the leaders' names as that site spells them.
func (rs SoakRequests) To(site string) (requests SoakRequests) {
	for _, r := range rs {
		var leaders []group.Ref
		for _, leader := range r.Leaders {
			if leader.Site == site {
				leaders = append(leaders, leader.SeenFrom(site))
			}
		}
		if len(leaders) > 0 {
			r.Leaders = leaders
			requests = append(requests, r)
		}
	}
	return requests
}

// Sites lists the other sites that have a leader, in order.
func (rs SoakRequests) Sites() (sites []string) {
	for _, r := range rs {
		for _, leader := range r.Leaders {
			if leader.Site != "" {
				sites = append(sites, leader.Site)
			}
		}
	}
	slices.Sort(sites)
	return slices.Compact(sites)
}
