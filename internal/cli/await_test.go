package cli

import (
	"testing"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

func TestAnASGThatIsNoLongerNamedIsNotTakenForAReplacement(t *testing.T) {
	t.Parallel()
	named := group.Live{
		Nodegroup: group.Nodegroup{Name: "workers", ARN: "new", SelfManaged: true},
		ASG:       group.ASG{Name: "new", Sizes: group.Sizes{Max: 4}},
	}
	former := group.Live{
		Nodegroup: group.Nodegroup{ARN: "old", SelfManaged: true},
		ASG:       group.ASG{Name: "old", Sizes: group.Sizes{Max: 9}},
	}
	s := plan.Snapshot{Ref: group.Ref{Cluster: "prod", Name: "workers"}, Groups: []group.Live{named, former}}
	simtest.Equal(t, "the verdict", judgeNodes(s, scaled{}).reason, "Done: the group is 0/0/4, with 0 nodes in service.")
}
