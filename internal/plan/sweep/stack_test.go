package sweep

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
)

func TestTheStacksConditionsAreToldOnce(t *testing.T) {
	large, refused := Stack{Groups: group.LargestFleet + 1}, Stack{Groups: 1, HubRefusal: "denied"}
	// 917697a stored the hash of an empty cause under each topic.
	old := condition.Told{"fleet-size": group.ShortHash(""), "hub": group.ShortHash("")}
	for name, c := range map[string]struct {
		told   condition.Told
		sweeps []Stack
		want   int
	}{
		"the largest fleet":            {nil, []Stack{{Groups: group.LargestFleet}}, 0},
		"one that keeps growing":       {nil, []Stack{large, {Groups: group.LargestFleet + 2}}, 1},
		"one that goes uncounted":      {nil, []Stack{large, {}, large}, 1},
		"one that shrinks and grows":   {nil, []Stack{large, {Groups: 1}, large}, 2},
		"a refusal in other words":     {nil, []Stack{refused, {HubRefusal: "still denied"}}, 1},
		"an outage between refusals":   {nil, []Stack{refused, {Groups: 1, HubDown: true}, refused}, 1},
		"a report between refusals":    {nil, []Stack{refused, {Groups: 1}, refused}, 2},
		"what 917697a told":            {old, []Stack{{Groups: group.LargestFleet + 1, HubRefusal: "denied"}, large}, 0},
		"what it told, after that end": {old, []Stack{{Groups: 1}, refused}, 1},
	} {
		told, notices := c.told, 0
		for _, s := range c.sweeps {
			var news []*condition.Condition
			news, told = s.Conditions().News(told, time.Time{})
			notices += len(news)
		}
		if notices != c.want {
			t.Errorf("%s: got %d notices; want %d", name, notices, c.want)
		}
	}
}
