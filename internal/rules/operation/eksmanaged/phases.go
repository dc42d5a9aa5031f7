package eksmanaged

import "github.com/nodetend/nodetend/internal/rules/operation"

// The phases of EKS's update, as its guide names them. The API does not show them, so they are told from the ASG.
const (
	unseen    = "unseen" // Someone else's update, before nodetend looked at it.
	setup     = "setup"
	scaleUp   = "scale-up"
	upgrade   = "upgrade"
	scaleDown = "scale-down"
)

func phaseOfEKS(c operation.Context) string {
	before, last := c.Op.Before, c.Op.Timings.Current
	switch {
	case before == nil:
		return string(operation.Updating)
	case last == scaleDown || replaced(c):
		return scaleDown
	case c.ASG.Template == before.Template && last != scaleUp && last != upgrade:
		return setup
	case last == upgrade || c.Group.UpdateConfig.Minimal || staying(c.ASG) < before.Sizes.Desired:
		return upgrade
	case surge(c) > 0 && c.ASG.InService() >= c.ASG.Sizes.Desired:
		return upgrade
	}
	return scaleUp
}
