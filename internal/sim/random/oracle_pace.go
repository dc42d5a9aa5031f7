package random

import (
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

// updateSettingsComeBack holds if a group with pace=fast ends with the max-unavailable that it began with, or as many as its max allows.
func updateSettingsComeBack(w *witness, g *group) []string {
	if !w.everSet(g, "pace", "fast") || g.selfManaged != nil || g.absent(w.now(), w.now()) || w.tableLost.within(time.Time{}, w.now()) {
		return nil
	}
	seeded, _ := w.scenario.Groups.Get(g.name)
	own, got := seeded.MaxUnavailable, g.current().Config
	if own.Percent && got.MaxUnavailablePercentage == own.N || !own.Percent && got.MaxUnavailable == own.N {
		return nil
	}
	fitted := g.sizes.ever(time.Time{}, w.now(), func(s autoscaling.Sizes) bool { return s.Max > 0 && s.Max == got.MaxUnavailable })
	if !own.Percent && got.MaxUnavailable < own.N && fitted {
		return nil
	}
	return []string{fmt.Sprintf("the group ends with %+v; it began with a max-unavailable of %v", got, own)}
}
