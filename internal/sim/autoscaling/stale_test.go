package autoscaling_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

func TestAStaleReadSeesTheRecentPast(t *testing.T) {
	f := setUp(t, 1, 3, 9)
	f.network.Faults.StaleReads = 0.5
	seen := func() map[string]bool {
		states := map[string]bool{}
		for range 100 {
			g := f.describe("web")
			states[fmt.Sprintf("desired %d, %d listed", *g.DesiredCapacity, len(g.Instances))] = true
		}
		return states
	}
	f.ok(f.setDesired(4))
	f.run(2 * time.Second)
	f.ok(f.setDesired(6))
	f.equal("just after", seen(), map[string]bool{"desired 3, 3 listed": true, "desired 4, 4 listed": true, "desired 6, 6 listed": true})
	f.run(wire.MaxStaleness)
	f.equal("later", seen(), map[string]bool{"desired 6, 6 listed": true})
}
