package hub

import (
	"encoding/json"
	"slices"

	"github.com/nodetend/nodetend/internal/model/release"
)

// largestBody leaves room for an item's keys within DynamoDB's 400 KB.
// https://docs.aws.amazon.com/amazondynamodb/latest/developerguide/Constraints.html
const largestBody = 390_000

// fitting returns the blocks for which an item has room beside the rest of its body. If that is not all, each build keeps
// one block before any has two, since one is enough to hold a follower of cluster/*. Then the newer come first.
func fitting(blocks []release.Block, rest any) []release.Block {
	room := largestBody - size(rest)
	if size(blocks) <= room {
		return blocks
	}
	type subject struct{ build, kubernetes string }
	seen := map[subject]bool{}
	var firsts, repeats []release.Block
	for _, b := range slices.SortedStableFunc(slices.Values(blocks), func(a, b release.Block) int { return b.Fired.Compare(a.Fired) }) {
		about := subject{b.Build, b.Kubernetes}
		if seen[about] {
			repeats = append(repeats, b)
		} else {
			firsts = append(firsts, b)
		}
		seen[about] = true
	}
	ordered := slices.Concat(firsts, repeats)
	for i, b := range ordered {
		room -= size(b) + len(",")
		if room < 0 {
			return ordered[:i]
		}
	}
	return ordered
}

func size(value any) int {
	data, _ := json.Marshal(value) // The value is encoded again for its item, which reports any fault.
	return len(data)
}
