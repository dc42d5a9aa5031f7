package machine

import (
	"slices"
	"testing"

	"github.com/nodetend/nodetend/internal/model/group"
)

func TestAnOrderFitsOnlyTheASGThatItWasGivenFor(t *testing.T) {
	planned := group.ASG{
		Sizes:     group.Sizes{Min: 1, Desired: 2, Max: 4},
		Instances: []group.Instance{{ID: "i-1", Lifecycle: "InService"}, {ID: "i-2", Lifecycle: "Terminating"}},
	}
	order := Order{Sizes: &planned.Sizes, MembersHash: planned.MembersHash()}
	for name, test := range map[string]struct {
		change func(*group.ASG)
		fits   bool
	}{
		"a leaver has gone":   {func(a *group.ASG) { a.Instances = a.Instances[:1] }, true},
		"desired rose":        {func(a *group.ASG) { a.Sizes.Desired++ }, false},
		"a newcomer":          {func(a *group.ASG) { a.Instances[1].Lifecycle = "Pending" }, false},
		"protection is moved": {func(a *group.ASG) { a.Instances[0].Protected = true }, false},
	} {
		live := planned
		live.Instances = slices.Clone(planned.Instances)
		test.change(&live)
		if order.Fits(live) != test.fits {
			t.Errorf("%s: fits is %t", name, !test.fits)
		}
	}
}
