package random

import (
	"fmt"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/scenario"
)

const (
	momentLayout    = "2006-01-02T15:04"
	unreadableEntry = "tonight min=1"
)

// schedules gives groups entries that end within the storm, and edits, spoils or deletes them in mid-period.
func schedules(b *builder) {
	for _, g := range b.Groups {
		if b.chance(0.4) {
			b.preset(g.Key, "min", g.Value.Size.Min)
			b.preset(g.Key, "max", g.Value.Size.Max)
			b.preset(g.Key, "drift", pick(b, "report", "revert"))
		}
		scope := b.scope(g.Key)
		b.preset(scope, "schedule", b.entries(g.Value, 3))
		switch b.number(0, 5) {
		case 0:
			b.at(b.moment(), scenario.Step{Delete: []string{parameter(g.Key, "schedule")}})
		case 1, 2:
			b.at(b.moment(), put(scope, "schedule", b.entries(g.Value, 3)))
		case 3:
			b.spell(put(g.Key, "schedule", unreadableEntry), put(g.Key, "schedule", b.entries(g.Value, 2)))
		}
		if b.chance(0.3) {
			b.at(b.moment(), put(g.Key, "override", b.entries(g.Value, 1)))
		}
	}
}

func (b *builder) entries(g scenario.Group, most int) string {
	var entries []string
	for range b.number(1, most) {
		from := b.between(0, b.storm-5*time.Minute)
		until := min(from+b.between(3*time.Minute, 40*time.Minute), b.storm)
		text := b.Start.Add(from).Format(momentLayout) + ".." + b.Start.Add(until).Format(momentLayout)
		low := b.number(0, g.Size.Desired+3)
		desired := low + b.number(0, 3)
		given := b.number(1, 7)
		for i, n := range []int{low, desired, max(desired+b.number(0, 6), 1)} {
			if given>>i&1 == 1 {
				text += fmt.Sprintf(" %s=%d", sizes[i], n)
			}
		}
		entries = append(entries, text)
	}
	return strings.Join(entries, "; ")
}
