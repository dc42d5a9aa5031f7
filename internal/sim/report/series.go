package report

import (
	"sort"
	"time"
)

// Point is a count, and the time from which it holds.
type Point struct {
	At    Seconds
	Count int
}

// Series is a count over time, in order. Before its first point the count is 0.
type Series []Point

// Record notes the count at a time no earlier than the last. Of several counts
// at one instant only the last stands: the others were never there to be seen.
func (s *Series) Record(at Seconds, count int) {
	if n := len(*s); n > 0 && (*s)[n-1].At == at {
		*s = (*s)[:n-1]
	}
	if n := len(*s); n == 0 || (*s)[n-1].Count != count {
		*s = append(*s, Point{at, count})
	}
}

// At returns the count at a time.
func (s Series) At(at Seconds) int {
	if next := s.after(at); next > 0 {
		return s[next-1].Count
	}
	return 0
}

// Between returns the counts from one time to another, both included.
func (s Series) Between(from, to Seconds) Series {
	return append(Series{{from, s.At(from)}}, s[s.after(from):s.after(max(from, to))]...)
}

func (s Series) after(at Seconds) int {
	return sort.Search(len(s), func(i int) bool { return s[i].At > at })
}

// Range returns the lowest and highest counts of a series that is not empty.
func (s Series) Range() (lowest, highest int) {
	lowest, highest = s[0].Count, s[0].Count
	for _, p := range s {
		lowest, highest = min(lowest, p.Count), max(highest, p.Count)
	}
	return lowest, highest
}

// MinutesAbove sums the count in excess of level over the minutes until end.
func (s Series) MinutesAbove(level int, end Seconds) float64 {
	var sum float64
	for i, p := range s {
		until := end
		if i+1 < len(s) {
			until = s[i+1].At
		}
		sum += float64(max(p.Count-level, 0)) * time.Duration(until-p.At).Minutes()
	}
	return sum
}
