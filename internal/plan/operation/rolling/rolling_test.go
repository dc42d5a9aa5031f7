package rolling

import (
	"strconv"
	"testing"

	"github.com/nodetend/nodetend/internal/model/group"
)

func TestSkewCountsTheNodesThatMustChangeZone(t *testing.T) {
	for _, test := range []struct {
		byZone []int
		want   int
	}{
		{[]int{0, 0, 0}, 0}, {[]int{1, 0, 0}, 0}, {[]int{2, 2, 1}, 0}, {[]int{5}, 0},
		{[]int{2, 0, 0}, 1}, {[]int{3, 2, 1}, 1}, {[]int{2, 2, 0}, 1}, {[]int{3, 1, 1}, 1},
		{[]int{3, 0, 0}, 2}, {[]int{3, 3, 0}, 2}, {[]int{6, 0}, 3},
	} {
		asg := group.ASG{Zones: len(test.byZone)}
		for zone, nodes := range test.byZone {
			for range nodes {
				asg.Instances = append(asg.Instances, group.Instance{Zone: strconv.Itoa(zone), Lifecycle: "InService"})
			}
		}
		if got := skew(asg.Zones, asg.Instances); got != test.want {
			t.Errorf("the skew of %v is %d; want %d", test.byZone, got, test.want)
		}
	}
}
