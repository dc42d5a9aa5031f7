package drain

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

func TestTheSearchPassesOverNodesThatCantGo(t *testing.T) {
	// A node's name is its load, and there is room for 10.
	for name, test := range map[string]struct {
		ranked string
		wanted int
		want   string
	}{
		"one can't go alone":          {"99 1 2 3", 2, "99"},
		"one can't go with the first": {"6 5 4 3", 2, "5"},
		"the first is in the way":     {"9 5 4", 2, "9"},
		"only some can go":            {"1 2 3 4 5 6", 5, "5 6"},
		"none can":                    {"11 12", 1, "11 12"},
	} {
		fits := func(going []string) bool {
			sum := 0
			for _, id := range going {
				load, _ := strconv.Atoi(id)
				sum += load
			}
			return sum <= 10
		}
		got := stuck(strings.Fields(test.ranked), test.wanted, fits, func() time.Time { return noon })
		same(t, name, strings.Join(got, " "), test.want)
	}
}

func TestASearchOfAFullClusterEnds(t *testing.T) {
	var ranked []string
	for i := range group.MostInspected {
		ranked = append(ranked, strconv.Itoa(i))
	}
	for name, each := range map[string]time.Duration{"by its trials": 0, "by the clock": 50 * time.Millisecond} {
		now, large := noon, 0
		fits := func(going []string) bool {
			now, large = now.Add(each), large+min(1, len(going)-1)
			return len(going) <= 100
		}
		same(t, name, stuck(ranked, 150, fits, func() time.Time { return now }), ranked[100:])
		same(t, name+": whether it kept to its limits", large <= mostTrials && now.Sub(noon) <= searchTime+each, true)
	}
}
