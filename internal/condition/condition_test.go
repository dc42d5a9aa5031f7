package condition

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
)

var (
	now = time.Date(2026, 3, 9, 9, 0, 0, 0, time.UTC)
	web = group.Ref{Cluster: "prod", Name: "web"}
)

func TestATemplateLeavesOutWhatIsAbsentAndReadsNoArgumentAsTemplate(t *testing.T) {
	const template = "a {x}[, b {y}][, c{?mark}]"
	for want, args := range map[string][]any{
		"a 0":                {"x", 0, "y", "", "mark", false},
		"a 1h, b p, q, c":    {"x", time.Hour, "y", []string{"p", "q"}, "mark", true},
		"a {y} [z], b [{x}]": {"x", "{y} [z]", "y", "[{x}]"},
		"a":                  {"x", time.Time{}},
	} {
		if got := Scaled.With(args...).fill(template); got != want {
			t.Errorf("got %q; want %q", got, want)
		}
	}
}

func TestNoticesAreTheDifferenceFromTheStoredSet(t *testing.T) {
	drift := func(is int) *Condition { return SizeDrifted.With("size", "max", "id", "7", "is", is) }
	found := func(cs ...*Condition) func(*Set) {
		return func(s *Set) {
			s.Checked(DriftArea)
			for _, c := range cs {
				s.Found(c)
			}
		}
	}
	short := func(lasted time.Duration) func(*Set) { return found(LacksNodes.With().From(now.Add(-lasted))) }
	unsure := func(s *Set) { found()(s); s.UnsureOf(SizeDrifted) }
	quiet := drift(9)
	quiet.Quiet = true
	for name, c := range map[string]struct {
		decisions []func(*Set)
		want      []int
	}{
		"it stands":              {[]func(*Set){found(drift(9)), found(drift(9))}, []int{1, 0}},
		"its cause changes":      {[]func(*Set){found(drift(9)), found(drift(8))}, []int{1, 1}},
		"it ends and returns":    {[]func(*Set){found(drift(9)), found(), found(drift(9))}, []int{1, 0, 1}},
		"nobody looked":          {[]func(*Set){found(drift(9)), func(*Set) {}, found(drift(9))}, []int{1, 0, 0}},
		"it was out of sight":    {[]func(*Set){found(drift(9)), unsure, found(drift(9))}, []int{1, 0, 0}},
		"two have one topic":     {[]func(*Set){found(drift(9), drift(8)), found(drift(9), drift(8))}, []int{1, 0}},
		"an event comes twice":   {[]func(*Set){found(Scaled.With()), found(Scaled.With())}, []int{1, 1}},
		"it has yet to last":     {[]func(*Set){short(ShortFor - time.Second), short(ShortFor), short(time.Hour)}, []int{0, 1, 0}},
		"another notice tells":   {[]func(*Set){found(quiet), found(drift(9))}, []int{0, 1}},
		"its kind has no notice": {[]func(*Set){found(WindowClosed.With())}, []int{0}},
	} {
		var outbox notice.Outbox
		var got []int
		for _, decide := range c.decisions {
			var s Set
			decide(&s)
			outbox.Pending = nil
			s.Post(&outbox, web, now)
			got = append(got, len(outbox.Pending))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the decisions sent %v notices; want %v", name, got, c.want)
		}
	}
}

func TestWhatFormat2ToldIsNotToldAgainAndHidesNothingNew(t *testing.T) {
	for name, c := range map[string]struct {
		told  Told
		found *Condition
		known bool
	}{
		"a reworded sentence": {Told{"rollout/obstacle": group.ShortHash("an old sentence")}, WarmPool.With(), true},
		"another topic":       {Told{"rollout/leftover": "x"}, WarmPool.With(), false},
		"the same update":     {Told{"lag": group.ShortHash("u-1")}, DesiredPutBack.With("update", "u-1"), true},
		"one from long ago":   {Told{"lag": group.ShortHash("u-1")}, DesiredPutBack.With("update", "u-2"), false},
	} {
		if got := c.told.Knows(c.found); got != c.known {
			t.Errorf("%s: known is %t", name, got)
		}
	}
}

func TestWhenToLookAgain(t *testing.T) {
	var s Set
	s.Show(WindowClosed.With().Till(now.Add(time.Hour)))
	s.Tell(LacksNodes.With().From(now.Add(-time.Minute)))
	s.Tell(LacksNodes.With().From(now.Add(-time.Hour)))
	if got, want := s.LookAgain(now), []time.Time{now.Add(time.Hour), now.Add(9 * time.Minute), {}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
}

func TestANoticeSaysWhatHappenedWhatItMeansAndWhatToType(t *testing.T) {
	n := Undrainable.With("to", "1.33.8-20260304", "findings", "budget shop/cart allows no eviction").Notice(now, web)
	const want = "The update to 1.33.8-20260304 is held: budget shop/cart allows no eviction. " +
		"No pod has been evicted. Fix the cause before you retry. Run `nodetend retry prod/web`."
	if n.Message != want || n.Code != "drain" || n.Type != notice.DrainBlocked || !n.NeedsPerson {
		t.Errorf("got %+v", n)
	}
}
