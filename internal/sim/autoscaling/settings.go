package autoscaling

import "slices"

// Settings are the options of a group that change how it launches and terminates.
type Settings struct {
	// Suspended are the names of the stopped processes. Those below have an effect, and any other is only listed.
	// https://docs.aws.amazon.com/autoscaling/ec2/userguide/as-suspend-resume-processes.html
	Suspended []string
	// ProtectsNew is NewInstancesProtectedFromScaleIn.
	ProtectsNew bool
	// WarmPool is the number of stopped instances that the group keeps, and uses before it launches any.
	WarmPool int
}

// The processes whose suspension has an effect.
const (
	ProcessLaunch    = "Launch"
	ProcessTerminate = "Terminate"
	ProcessRebalance = "AZRebalance"
	ProcessRefresh   = "InstanceRefresh"
)

// Suspend stops these processes, and resumes all others.
func (g *Group) Suspend(processes []string) {
	g.keepPast()
	g.settings.Suspended = processes
	g.reconcile()
}

// Suspends reports whether any of the processes is suspended.
func (g *Group) Suspends(processes ...string) bool {
	return slices.ContainsFunc(processes, func(p string) bool { return slices.Contains(g.settings.Suspended, p) })
}

// RenewWarmPool replaces the pool's instances with ones of the present template.
func (g *Group) RenewWarmPool() {
	g.warm = slices.Repeat([]Template{g.Template()}, g.settings.WarmPool)
}

// nextTemplate returns what the next instance was made from. One from the warm pool keeps the template of its own day.
// https://docs.aws.amazon.com/autoscaling/ec2/userguide/ec2-auto-scaling-warm-pools.html
func (g *Group) nextTemplate() Template {
	g.warm = append(g.warm, g.Template())
	next := g.warm[0]
	g.warm = g.warm[1:]
	return next
}
