package observe

import (
	"fmt"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/store"
)

func TestUpdatesAreHandedOnOnlyWhileTheirDescriptionsAreFresh(t *testing.T) {
	c := &cluster{tags: map[string]string{}}
	for i := range fewGroups + 1 {
		c.tags[fmt.Sprint("g", i)] = ""
	}
	for took, trusted := range map[time.Duration]bool{time.Second: true, decision.OrderLife: false} {
		now, reader := simtest.Start, c.look().Reader
		reader.Now = func() time.Time { return now }
		first := reader.NewView()
		_, err := first.named(t.Context(), web)
		simtest.Must(t, err)
		now = now.Add(took)
		_, err = first.readUpdating(t.Context(), web.Cluster, store.Records{})
		simtest.Must(t, err)

		second := reader.NewView()
		second.AssumeUpdating(web.Cluster, first.Updating(web.Cluster))
		simtest.Equal(t, fmt.Sprint("trust in a look that took ", took), second.Updating(web.Cluster) != nil, trusted)
	}
}
