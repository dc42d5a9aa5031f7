package drain

import (
	"slices"
	"sort"
	"time"
)

// The search ends after so many trials or so long, with the best that it has found.
const (
	mostTrials = 200
	searchTime = 15 * time.Second
)

// search looks for nodes that can go together, when those that were chosen can't.
type search struct {
	// fits reports whether the pods of some instances all have room.
	fits  func(instances []string) bool
	now   func() time.Time
	until time.Time
	// trials counts those of more than one node.
	trials int
	alone  map[string]bool
}

// stuck lists the instances to pass over, so that the first of the rest, up to a number, can go together.
func stuck(ranked []string, wanted int, fits func([]string) bool, now func() time.Time) []string {
	s := &search{fits: fits, now: now, until: now().Add(searchTime), alone: map[string]bool{}}
	best := s.fill(ranked, wanted)
	// The pods of one node may take the room that those of two others need.
	for _, id := range slices.Clone(best) {
		if len(best) == wanted || s.spent() {
			break
		}
		others := slices.DeleteFunc(slices.Clone(ranked), func(other string) bool { return other == id })
		if found := s.fill(others, wanted); len(found) > len(best) {
			best = found
		}
	}
	if len(best) == wanted {
		ranked = ranked[:slices.Index(ranked, best[wanted-1])]
	}
	return slices.DeleteFunc(slices.Clone(ranked), func(id string) bool { return slices.Contains(best, id) })
}

func (s *search) spent() bool { return s.trials >= mostTrials || s.now().After(s.until) }

// fill takes instances in order, and passes over each that can't go with those before it.
func (s *search) fill(ranked []string, wanted int) (going []string) {
	var next []string
	for len(going) < wanted {
		next, ranked = s.refill(next, ranked, wanted-len(going))
		if len(next) == 0 || s.spent() {
			break
		}
		taken := s.longest(going, next)
		going = append(going, next[:taken]...)
		next = next[min(taken+1, len(next)):]
	}
	return going
}

// refill moves instances from ranked to next, until that has so many. It drops those that can't go even alone, which is quick to see.
func (s *search) refill(next, ranked []string, size int) (filled, rest []string) {
	for len(next) < size && len(ranked) > 0 && !s.spent() {
		id := ranked[0]
		if _, known := s.alone[id]; !known {
			s.alone[id] = s.fits([]string{id})
		}
		if s.alone[id] {
			next = append(next, id)
		}
		ranked = ranked[1:]
	}
	return next, ranked
}

// longest counts how many of next can go too. It bisects, since a trial of many nodes takes seconds.
func (s *search) longest(going, next []string) int {
	fails := func(more int) bool {
		s.trials++
		return s.spent() || !s.fits(slices.Concat(going, next[:more]))
	}
	// In a full cluster not even one can, and that is the cheapest to find out.
	if len(going) > 0 && fails(1) {
		return 0
	}
	return 1 + sort.Search(len(next)-1, func(i int) bool { return fails(i + 2) })
}
