package sweep_test

import (
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/world"
	"github.com/nodetend/nodetend/internal/store"
)

func TestTheSweepDropsOnlySpentBlocks(t *testing.T) {
	t.Parallel()
	s, err := scenario.Read(strings.NewReader("run: 20m\ngroups: {prod/web: {size: 1/1/2}}\n" + enrolled))
	simtest.Must(t, err)
	w, err := world.New(s, world.Options{})
	simtest.Must(t, err)
	defer w.Close()
	simtest.Must(t, w.RunUntil(time.Minute))
	table := store.New(w.Network.Config(), w.Stack.Tables[0].Name)
	spent := release.Block{Leader: group.Ref{Cluster: "dev", Name: "web"}, Build: "20250304", Release: "1.33.8-20250304"}
	spent.Fired = release.Built(spent.Release)
	onVersion := spent
	onVersion.Halts, onVersion.Kubernetes = group.Fleet, "1.34"
	simtest.Must(t, table.SaveBlock(t.Context(), spent))
	simtest.Must(t, table.SaveBlock(t.Context(), onVersion))

	simtest.Must(t, w.RunUntil(time.Duration(s.Run)))
	fleet, err := table.Fleet(t.Context())
	simtest.Must(t, err)
	simtest.Equal(t, "the blocks", fleet.Blocks, []release.Block{onVersion})
}
