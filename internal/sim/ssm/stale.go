package ssm

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// replica is the store as one read sees it. Parameter Store is eventually consistent:
// https://github.com/aws/aws-cdk-cli/issues/830
type replica struct {
	*Service
	at    time.Time
	stale bool
}

func (s *Service) replica() replica {
	at, stale := s.network.ReadTime()
	return replica{s, at, stale}
}

func (s *Service) keepDeleted(r *record) {
	r.deletedAt = s.network.Engine().Now()
	s.deleted = slices.DeleteFunc(s.deleted, func(old *record) bool { return r.deletedAt.Sub(old.deletedAt) > wire.MaxStaleness })
	s.deleted = append(s.deleted, r)
}

// record returns the parameter with that key, or nil.
func (s replica) record(k string) *record {
	if !s.stale {
		return s.records[k]
	}
	for _, r := range append(slices.Clone(s.deleted), s.records[k]) {
		if r != nil && key(r.latest().Name) == k {
			if then := r.asOf(s.at); then != nil {
				return then
			}
		}
	}
	return nil
}

// list returns the parameters of a listing, by rank.
func (s replica) list(l listing) []*record {
	if !s.stale {
		return s.listings[l]
	}
	var found []*record
	for _, r := range slices.Concat(s.listings[l], s.deleted) {
		if then := r.asOf(s.at); then != nil && slices.Contains(listingsOf(key(r.latest().Name)), l) {
			found = slices.Insert(found, position(found, r.rank), then)
		}
	}
	return found
}

// asOf returns the record without its later versions, or nil if it did not exist at that moment.
func (r *record) asOf(at time.Time) *record {
	then := *r
	if n := slices.IndexFunc(r.versions, func(p Parameter) bool { return p.Modified.After(at) }); n >= 0 {
		then.versions = r.versions[:n]
	}
	if len(then.versions) == 0 || !r.deletedAt.IsZero() && !r.deletedAt.After(at) {
		return nil
	}
	return &then
}
