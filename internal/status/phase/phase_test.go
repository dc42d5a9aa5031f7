package phase

import (
	"testing"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/rules/baseline"
)

// asgOf has one instance for each letter: o is old and n new, in capitals if it is in service.
func asgOf(version string, maximum int, letters string) group.ASG {
	asg := group.ASG{Template: group.Template{ID: "lt", Version: version}, Sizes: group.Sizes{Max: maximum}}
	for _, letter := range letters {
		asg.Instances = append(asg.Instances, group.Instance{
			Lifecycle: map[rune]string{'O': "InService", 'N': "InService", 'o': "Terminating:Wait", 'n': "Pending"}[letter],
			Template:  group.Template{ID: "lt", Version: map[rune]string{'O': "1", 'o': "1", 'N': "2", 'n': "2"}[letter]},
		})
	}
	return asg
}

func TestUpdate(t *testing.T) {
	before := &baseline.Shape{Sizes: group.Sizes{Min: 1, Desired: 3, Max: 6}, Template: group.Template{ID: "lt", Version: "1"}}
	for name, c := range map[string]struct {
		before  *baseline.Shape
		asg     group.ASG
		earlier Phase
		want    Progress
	}{
		"all match, but the template is the old one": {before, asgOf("1", 6, "OOO"), "", Progress{Accepted, 0, 3}},
		"the template has moved":                     {before, asgOf("2", 6, "OOO"), Accepted, Progress{Setup, 0, 3}},
		"max rises before any launch":                {before, asgOf("2", 7, "OOO"), Setup, Progress{ScaleUp, 0, 3}},
		"the surge arrives":                          {before, asgOf("2", 12, "OOONNn"), "", Progress{ScaleUp, 0, 3}},
		"an old node leaves":                         {before, asgOf("2", 12, "OOoNNN"), ScaleUp, Progress{Upgrade, 1, 3}},
		"the last old node is still listed":          {before, asgOf("2", 12, "oNNNNN"), Upgrade, Progress{Upgrade, 3, 3}},
		"no old node is listed":                      {before, asgOf("2", 12, "NNNNNN"), Upgrade, Progress{ScaleDown, 3, 3}},
		"after a single-step shrink":                 {before, asgOf("2", 6, "NNN"), "", Progress{ScaleDown, 3, 3}},
		"the minimal strategy adds no nodes":         {before, asgOf("2", 6, "OOn"), Setup, Progress{Upgrade, 1, 3}},
		"an autoscaler had added old nodes":          {before, asgOf("2", 12, "OOOOoNN"), ScaleUp, Progress{Upgrade, 0, 3}},
		"the template has gone back":                 {before, asgOf("1", 12, "OOOnn"), "", Progress{Rollback, 0, 3}},
		"a rollback's end looks like a start":        {before, asgOf("1", 6, "OOO"), ScaleUp, Progress{Rollback, 0, 3}},
		"nodes were outdated before the update":      {before, asgOf("1", 6, "OON"), "", Progress{Accepted, 0, 3}},
		"no baseline, and all match":                 {nil, asgOf("2", 6, "NNN"), "", Progress{Phase: Updating}},
		"no baseline, and old nodes":                 {nil, asgOf("2", 12, "OONNN"), "", Progress{Phase: Upgrade}},
	} {
		if got := Update(c.before, c.asg, c.earlier); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
